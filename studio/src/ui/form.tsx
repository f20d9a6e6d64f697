import type { KeyboardEvent, ReactNode } from "react";

interface Props {
  label: string;
  className?: string;
  onSubmit: () => void;
  children: ReactNode;
}

/** A form that Ctrl+Enter submits from any field. */
export function Form({ label, className = "stack", onSubmit, children }: Props) {
  function submitOnChord(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
  return (
    <form
      aria-label={label}
      className={className}
      onKeyDown={submitOnChord}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
