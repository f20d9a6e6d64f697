import type { ReactNode } from "react";
import type { Receipt, SectionReceipt } from "../../../schemas/receipt.js";
import type { Section } from "../../../schemas/turn.js";
import { count, figure } from "../text/format.js";
import { type JsonObject, valueAt } from "../text/json.js";
import { LongText } from "../ui/long-text.js";
import { kindOf } from "./kind.js";
import { Pane } from "./pane.js";
import { explain } from "./reason.js";

export function FitBadge({ fit }: { fit: SectionReceipt["fit"] }) {
  return fit === "kept" ? null : <span className={`badge ${fit === "cut" ? "warn" : "bad"}`}>{fit}</span>;
}

/** A document's own title, from the request that brought it. */
export function titleOf(id: string, request: JsonObject): string {
  const title = id.startsWith("doc.") && valueAt(request, ["documents", id.slice("doc.".length), "title"]);
  return typeof title === "string" && title.trim() ? title.slice(0, 120) : id;
}

export const freeTokens = ({ limitTokens, maxInputTokens, reserveTokens = 0 }: Receipt): number =>
  Math.max(0, limitTokens - maxInputTokens - reserveTokens);

function describeRoom(receipt: Receipt): string {
  const { limitTokens, maxInputTokens, reserveTokens } = receipt;
  const reserve = reserveTokens ? `, ${figure(reserveTokens)} are reserved for the tool loop` : "";
  return `Of ${figure(limitTokens)}, ${figure(maxInputTokens)} are used${reserve} and ${figure(freeTokens(receipt))} are free.`;
}

export function describeLoss(
  { fit, reason, fullTokens, droppedEntries }: SectionReceipt,
  receipt: Receipt,
): string {
  return [
    `${fit === "cut" ? "Cut" : "Dropped"}: ${explain(reason)}.`,
    droppedEntries && `${count(droppedEntries, "entry", "entries")} left out.`,
    fullTokens !== undefined && `All of it needs ${count(fullTokens, "token")}.`,
    reason === "window-limit" && describeRoom(receipt),
  ]
    .filter(Boolean)
    .join(" ");
}

export function SectionPane({
  section,
  title,
  receipt,
  children,
}: {
  section: Section;
  title: string;
  receipt: Receipt;
  children?: ReactNode;
}) {
  const { id, text, fit, usedTokens, budgetTokens } = section;
  return (
    <Pane
      id={id}
      title={title}
      kind={kindOf(id)}
      tokens={usedTokens}
      budgetTokens={budgetTokens}
      badge={<FitBadge fit={fit} />}
    >
      {fit !== "dropped" && <LongText text={text} lines={6} />}
      {fit !== "kept" && <p className="pane-loss">{describeLoss(section, receipt)}</p>}
      {children}
    </Pane>
  );
}
