import { useState } from "react";
import { path } from "../api/url.js";
import { useGet } from "../api/use-load.js";
import { Loaded } from "../ui/loaded.js";
import { LongText } from "../ui/long-text.js";

/** The handles in the stubs and cuts of a text. */
export const handlesIn = (text: string): string[] => [
  ...new Set(Array.from(text.matchAll(/, handle=([\w-]+)[\])]/g), ([, handle]) => handle!)),
];

/** What a stub or a cut stands for, on request. */
export function WholeText({ turn, handle }: { turn: string; handle: string }) {
  const [open, setOpen] = useState(false);
  const whole = useGet<{ text: string }>(open ? path`/turns/${turn}/results/${handle}` : undefined);
  return (
    <div>
      <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? "Hide the whole text" : "Open the whole text"}
      </button>
      {open && (
        <div className="note">
          <span className="hint">Not in this window:</span>
          <Loaded load={whole}>{({ text }) => <LongText text={text} lines={30} />}</Loaded>
        </div>
      )}
    </div>
  );
}
