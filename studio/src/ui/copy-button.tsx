import { useEffect, useState } from "react";

async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP has no clipboard API.
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("The browser refused.");
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setOutcome, 1500, undefined);
    return () => clearTimeout(timer);
  }, [outcome]);

  const onClick = (): void =>
    void copy(text()).then(
      () => setOutcome("Copied"),
      () => setOutcome("Could not copy"),
    );
  return (
    <button type="button" className="small" aria-live="polite" onClick={onClick}>
      {outcome ?? label}
    </button>
  );
}
