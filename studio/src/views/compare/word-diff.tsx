import { useMemo, useState } from "react";
import type { Edit } from "../../../../schemas/diff.js";
import { count } from "../../text/format.js";
import { fold, rowsOf } from "./diff-lines.js";

function Side({ edits, shows }: { edits: readonly Edit[]; shows: "add" | "remove" }) {
  const Mark = shows === "add" ? "ins" : "del";
  return (
    <pre>
      {edits.map(({ op, text }, index) =>
        op === "keep" ? text : op === shows && <Mark key={index}>{text}</Mark>,
      )}
    </pre>
  );
}

export function WordDiff({ edits }: { edits: readonly Edit[] }) {
  const [whole, setWhole] = useState(false);
  const rows = useMemo(() => (whole ? rowsOf(edits) : fold(rowsOf(edits))), [edits, whole]);
  return (
    // A long one scrolls, so the keyboard must be able to reach it.
    <div className="word-diff" tabIndex={0}>
      {rows.map((row, index) =>
        typeof row === "number" ? (
          <button key={index} type="button" className="link" onClick={() => setWhole(true)}>
            Show {count(row, "unchanged line")}
          </button>
        ) : (
          <div key={index} className="sides">
            <Side edits={row.edits} shows="remove" />
            <Side edits={row.edits} shows="add" />
          </div>
        ),
      )}
    </div>
  );
}
