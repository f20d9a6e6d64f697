import { type ReactNode, useState } from "react";
import type { HistoryChange, SectionChange, TurnDiff } from "../../../../schemas/replay.js";
import type { Turn } from "../../../../schemas/turn.js";
import { count, figure } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Delta } from "../../ui/figures.js";
import { Segmented } from "../../ui/segmented.js";
import { kindOf } from "../../window/kind.js";
import { describeLoss } from "../../window/section-pane.js";
import type { ShownWindow } from "../../window/shown-window.js";
import { SpendBar } from "../../window/spend-bar.js";
import { ChangeRow } from "./change-row.js";
import "./comparison.css";

export interface Side {
  readonly title: ReactNode;
  readonly window: ShownWindow;
}

function Head({
  title,
  window,
  scale,
  delta,
}: {
  title: ReactNode;
  window: Turn;
  scale: number;
  delta?: number;
}) {
  return (
    <div className="card padded stack">
      <div className="row">
        {title}
        <span className="push">
          <strong>{figure(window.receipt.inputTokens)}</strong> <span className="muted">tokens</span>{" "}
          {delta !== undefined && <Delta tokens={delta} />}
        </span>
      </div>
      <SpendBar window={window} scale={scale} />
    </div>
  );
}

function SectionRow({
  section: { id, change, before, after, edits },
  text,
}: {
  section: SectionChange;
  text: string;
}) {
  return (
    <ChangeRow
      {...{ id, change }}
      kind={kindOf(id)}
      tokens={[before?.usedTokens ?? 0, after?.usedTokens ?? 0]}
      note={after && after.fit !== "kept" && describeLoss(after)}
      edits={edits ?? (text ? [{ op: "keep", text }] : undefined)}
    />
  );
}

const describeHistory = ({ before, after }: HistoryChange): string =>
  `${figure(before.kept)} → ${count(after.kept, "message")} kept, ${figure(before.dropped)} → ${figure(after.dropped)} dropped`;

/** Two windows side by side. */
export function Comparison({ before, after, diff }: { before: Side; after: Side; diff: TurnDiff }) {
  const [all, setAll] = useState(false);
  const scale = Math.max(diff.before.inputTokens, diff.after.inputTokens);
  const shown = ({ change }: { change: string }): boolean => all || change !== "unchanged";
  const texts = new Map(after.window.sections.map(({ id, text }) => [id, text]));
  const differing = diff.sections.filter(({ change }) => change !== "unchanged").length;
  return (
    <>
      <div className="pair level">
        <Head {...before} scale={scale} />
        <Head {...after} scale={scale} delta={diff.tokenDelta} />
      </div>
      <Card
        title="Differences"
        aside={
          <>
            <span role="status">
              {differing} of {count(diff.sections.length, "section")}
            </span>
            <Segmented
              label="Sections to show"
              value={all}
              choices={[
                [false, "Changed"],
                [true, "All"],
              ]}
              onChange={setAll}
            />
          </>
        }
      >
        {!diff.changed && !all && <p className="padded muted">The two windows are the same.</p>}
        <ol className="divided">
          {diff.settings.map(({ name, before: was, after: is }) => (
            <ChangeRow
              key={name}
              id={name}
              kind="tools"
              change="changed"
              edits={[
                { op: "remove", text: was ?? "" },
                { op: "add", text: is ?? "" },
              ]}
            />
          ))}
          {diff.tools.filter(shown).map(({ name, change, edits }) => (
            <ChangeRow key={name} id={name} kind="tools" note="tool" {...{ change, edits }} />
          ))}
          {diff.sections.filter(shown).map((section) => (
            <SectionRow key={section.id} section={section} text={texts.get(section.id) ?? ""} />
          ))}
          {diff.history.changed && (
            <ChangeRow
              id="history"
              kind="conversation"
              change="changed"
              note={describeHistory(diff.history)}
              tokens={
                diff.history.tokenDelta === 0
                  ? undefined
                  : [before.window.receipt.spend.history, after.window.receipt.spend.history]
              }
            />
          )}
        </ol>
      </Card>
    </>
  );
}
