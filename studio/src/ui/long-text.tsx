import { useState } from "react";
import { figure } from "../text/format.js";

const LINES_A_BLOCK = 100;

function head(text: string, lines: number): string {
  const start = text
    .slice(0, lines * 130)
    .split("\n", lines)
    .join("\n");
  return start.replace(/[\ud800-\udbff]$/, "");
}

/** Blocks that the browser lays out only once they are near the screen. */
function blocksOf(text: string): string[] {
  const lines = text.split(/(?<=\n)/);
  return Array.from({ length: Math.ceil(lines.length / LINES_A_BLOCK) }, (_, index) =>
    lines.slice(index * LINES_A_BLOCK, (index + 1) * LINES_A_BLOCK).join(""),
  );
}

/** Text as it is, white space and all. Past `lines`, the rest is behind a button. */
export function LongText({ text, lines = 8 }: { text: string; lines?: number }) {
  const [open, setOpen] = useState(false);
  const start = head(text, lines);
  const folds = text.length - start.length > 120;
  const blocks = blocksOf(folds && !open ? `${start.trimEnd()} …` : text);
  return (
    <div>
      {blocks.map((block, index) => (
        <pre key={index} className={index > 0 ? "lazy-block" : undefined}>
          {block}
        </pre>
      ))}
      {folds && (
        <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : `Show all ${figure(text.length)} characters`}
        </button>
      )}
    </div>
  );
}
