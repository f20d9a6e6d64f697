import type { Receipt, SectionReceipt } from "../../../../schemas/receipt.js";

export interface Shift {
  readonly section: SectionReceipt;
  readonly beforeTokens: number;
}

/** The sections that hold more or less under another budget. One that is gone counts as dropped. */
export function shiftsBetween(before: Receipt, after: Receipt): Shift[] {
  const was = new Map(before.sections.map((section) => [section.id, section]));
  const remaining = new Set(after.sections.map(({ id }) => id));
  const gone = before.sections
    .filter(({ id }) => !remaining.has(id))
    .map((section): SectionReceipt => ({
      ...section,
      usedTokens: 0,
      fit: "dropped",
      reason: "window-limit",
    }));
  return [...after.sections, ...gone]
    .map((section) => ({ section, beforeTokens: was.get(section.id)?.usedTokens ?? 0 }))
    .filter(({ section, beforeTokens }) => section.usedTokens !== beforeTokens);
}
