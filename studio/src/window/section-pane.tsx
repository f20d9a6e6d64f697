import type { SectionReceipt } from "../../../schemas/receipt.js";
import type { Section } from "../../../schemas/turn.js";
import { count } from "../text/format.js";
import { LongText } from "../ui/long-text.js";
import { kindOf } from "./kind.js";
import { Pane } from "./pane.js";
import { explain } from "./reason.js";

export function FitBadge({ fit }: { fit: SectionReceipt["fit"] }) {
  return fit === "kept" ? null : <span className={`badge ${fit === "cut" ? "warn" : "bad"}`}>{fit}</span>;
}

export function describeLoss({ fit, reason, fullTokens, droppedEntries }: SectionReceipt): string {
  const why = `${fit === "cut" ? "Cut" : "Dropped"}: ${explain(reason)}.`;
  const entries = droppedEntries ? ` ${count(droppedEntries, "entry", "entries")} left out.` : "";
  return why + entries + (fullTokens === undefined ? "" : ` All of it needs ${count(fullTokens, "token")}.`);
}

export function SectionPane({ section }: { section: Section }) {
  const { id, text, fit, usedTokens, budgetTokens } = section;
  return (
    <Pane
      id={id}
      kind={kindOf(id)}
      tokens={usedTokens}
      budgetTokens={budgetTokens}
      badge={<FitBadge fit={fit} />}
    >
      {fit !== "dropped" && <LongText text={text} lines={6} />}
      {fit !== "kept" && <p className="pane-loss">{describeLoss(section)}</p>}
    </Pane>
  );
}
