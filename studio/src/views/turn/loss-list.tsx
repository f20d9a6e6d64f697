import type { Receipt } from "../../../../schemas/receipt.js";
import { count, figure } from "../../text/format.js";
import type { JsonObject } from "../../text/json.js";
import { LongText } from "../../ui/long-text.js";
import { kindOf } from "../../window/kind.js";
import { Pane } from "../../window/pane.js";
import { describeLoss, FitBadge, titleOf } from "../../window/section-pane.js";
import type { ShownWindow } from "../../window/shown-window.js";
import { shiftsBetween } from "./losses.js";

/** What a recorded window would lose, or win back. */
export function LossList({
  before,
  after,
  request,
}: {
  before: ShownWindow;
  after: Receipt;
  request: JsonObject;
}) {
  const shifts = shiftsBetween(before.receipt, after);
  const lost = before.receipt.history.kept - after.history.kept;
  if (shifts.length === 0 && lost === 0)
    return <p className="padded muted">Nothing changes at this budget.</p>;
  return (
    <ol className="panes divided">
      {lost !== 0 && (
        <Pane
          id="history"
          kind="conversation"
          tokenDelta={after.spend.history - before.receipt.spend.history}
        >
          <p className={lost > 0 ? "pane-loss" : undefined}>
            {lost > 0 ? "Loses" : "Gains"} {count(Math.abs(lost), "past message")}:{" "}
            {figure(after.history.kept)} kept, in place of {figure(before.receipt.history.kept)}.
          </p>
        </Pane>
      )}
      {shifts.map(({ section, beforeTokens }) => (
        <Pane
          key={section.id}
          id={section.id}
          title={titleOf(section.id, request)}
          kind={kindOf(section.id)}
          tokenDelta={section.usedTokens - beforeTokens}
          badge={<FitBadge fit={section.fit} />}
        >
          {section.fit === "kept" ? (
            <p>Now fits whole.</p>
          ) : (
            <p className="pane-loss">{describeLoss(section, after)}</p>
          )}
          {section.fit === "dropped" && (
            <div className="muted">
              <LongText text={before.sections.find(({ id }) => id === section.id)?.text ?? ""} lines={3} />
            </div>
          )}
        </Pane>
      ))}
    </ol>
  );
}
