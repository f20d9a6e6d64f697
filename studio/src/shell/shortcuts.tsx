import { useEffect, useRef } from "react";
import type { Caller } from "../../../schemas/keys.js";
import { destinationsFor } from "./destinations.js";
import { href, navigate } from "./location.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=range])";

function moveThroughRows(by: number): void {
  const rows = [...document.querySelectorAll("main tbody tr")].filter((row) => row.querySelector("a"));
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, at + by)]?.querySelector("a")?.focus();
}

/** The keys that work everywhere, and the button that lists them. */
export function Shortcuts({ app, caller }: { app: string | undefined; caller: Caller }) {
  const dialog = useRef<HTMLDialogElement>(null);

  useEffect(() => {
    let last = "";
    function onKey(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(TYPING)) return;
      const destination = last === "g" && destinationsFor(caller).find(({ key }) => key === event.key);
      last = event.key;
      if (destination) navigate(href(destination.view, { app }));
      else if (event.key === "j" || event.key === "k") moveThroughRows(event.key === "j" ? 1 : -1);
      else if (event.key === "/") document.querySelector<HTMLElement>("main :is(input, textarea)")?.focus();
      else if (event.key === "?") dialog.current?.showModal();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [app, caller]);

  const rows: [string, string[]][] = [
    ...destinationsFor(caller).map(({ title, key }): [string, string[]] => [`Go to ${title}`, ["g", key]]),
    ["Next row", ["j"]],
    ["Previous row", ["k"]],
    ["First field", ["/"]],
    ["Submit the form", ["Ctrl or ⌘", "Enter"]],
    ["This list", ["?"]],
  ];
  return (
    <>
      <button type="button" className="small quiet for-keyboards" onClick={() => dialog.current?.showModal()}>
        Shortcuts
      </button>
      <dialog ref={dialog} className="card" aria-label="Shortcuts">
        <form method="dialog" className="card-head">
          <h2>Shortcuts</h2>
          <button className="small push">Close</button>
        </form>
        <ul className="padded stack">
          {rows.map(([what, keys]) => (
            <li key={what} className="row">
              {what}
              <span className="row push">
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </span>
            </li>
          ))}
        </ul>
      </dialog>
    </>
  );
}
