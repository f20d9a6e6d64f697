import type { ReactNode } from "react";
import type { Edit, SectionChange } from "../../../../schemas/diff.js";
import { figure } from "../../text/format.js";
import { Delta } from "../../ui/figures.js";
import type { Kind } from "../../window/kind.js";
import { WordDiff } from "./word-diff.js";

const TONES = { added: "good", removed: "bad", changed: "warn", unchanged: "" };

interface Props {
  id: string;
  kind: Kind;
  change: SectionChange["change"];
  tokens?: readonly [before: number, after: number];
  note?: ReactNode;
  edits?: readonly Edit[];
}

export function ChangeRow({ id, kind, change, tokens, note, edits }: Props) {
  return (
    <li className="change" data-kind={kind} data-pane={id}>
      <div className="row">
        <span className="swatch" />
        <h3 className="mono">{id}</h3>
        <span className={`badge ${TONES[change]}`}>{change}</span>
        {note && <span className="hint">{note}</span>}
        {tokens && (
          <span className="push hint">
            {tokens[0] === tokens[1] ? (
              figure(tokens[1])
            ) : (
              <>
                {figure(tokens[0])} → {figure(tokens[1])} <Delta tokens={tokens[1] - tokens[0]} />
              </>
            )}
          </span>
        )}
      </div>
      {edits && <WordDiff edits={edits} />}
    </li>
  );
}
