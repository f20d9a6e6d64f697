import { type ReactNode, useState } from "react";
import type { HistoryChange, SectionChange, TurnDiff } from "../../../../schemas/diff.js";
import type { Receipt } from "../../../../schemas/receipt.js";
import type { Turn } from "../../../../schemas/turn.js";
import { count, figure } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { EarlierRows } from "../../ui/earlier-rows.js";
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
  receipt,
}: {
  receipt: Receipt;
  section: SectionChange;
  text: string;
}) {
  return (
    <ChangeRow
      {...{ id, change }}
      kind={kindOf(id)}
      tokens={[before?.usedTokens ?? 0, after?.usedTokens ?? 0]}
      note={after && after.fit !== "kept" && describeLoss(after, receipt)}
      edits={edits ?? (text ? [{ op: "keep", text }] : undefined)}
    />
  );
}

function describeHistory({ before, after }: HistoryChange): string {
  if (before.kept === after.kept && before.dropped === after.dropped) return "as many messages, which differ";
  return `${figure(before.kept)} → ${count(after.kept, "message")} kept, ${figure(before.dropped)} → ${figure(after.dropped)} dropped`;
}

/** Two windows side by side. */
export function Comparison({ before, after, diff }: { before: Side; after: Side; diff: TurnDiff }) {
  const [all, setAll] = useState(false);
  const scale = Math.max(diff.before.inputTokens, diff.after.inputTokens);
  const shown = ({ change }: { change: string }): boolean => all || change !== "unchanged";
  const texts = new Map(after.window.sections.map(({ id, text }) => [id, text]));
  const inTranscript = diff.sections.some(
    ({ id, change }) => id === "conversation" && change !== "unchanged",
  );
  const differing = diff.sections.filter(({ change }) => change !== "unchanged").length;
  return (
    <>
      <div className="pair level wide">
        <Head {...before} scale={scale} />
        <Head {...after} scale={scale} delta={diff.tokenDelta} />
      </div>
      <Card
        title="Differences"
        aside={
          <>
            <span role="status">
              {differing} of {count(diff.sections.length, "section")}
              {diff.messages.length > 0 && `, ${count(diff.messages.length, "message")}`}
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
        {!diff.changed && !all && (
          <p className="padded muted">
            {diff.settings.length > 0
              ? "The settings differ, but the model was given the same."
              : "The two windows are the same."}
          </p>
        )}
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
            <SectionRow
              key={section.id}
              section={section}
              receipt={after.window.receipt}
              text={texts.get(section.id) ?? ""}
            />
          ))}
          {diff.attachments.map(({ change, description }, index) => (
            <ChangeRow key={index} id="attachment" kind="turn" change={change} note={description} />
          ))}
          {diff.history.changed && !inTranscript && (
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
        <EarlierRows rows={diff.messages} noun="message">
          {(messages) => (
            <ol className="divided">
              {messages.map(({ part, position, role, change, edits }) => (
                <ChangeRow
                  key={`${part} ${position} ${change}`}
                  id={`${part} ${position}`}
                  kind={part === "loop" ? "turn" : "conversation"}
                  note={role}
                  {...{ change, edits }}
                />
              ))}
            </ol>
          )}
        </EarlierRows>
      </Card>
    </>
  );
}
