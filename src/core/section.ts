import { cutToFit } from "./cut.js";
import { Defect, figure } from "./defect.js";
import type { SectionBudget } from "./definition.js";
import type { Count } from "./message.js";
import { Passage } from "./passage.js";
import type { SectionReceipt, Reason } from "./receipt.js";

/** One named piece of a window: its text, and what the receipt says of it. */
export interface Section {
  readonly passage: Passage;
  readonly receipt: SectionReceipt;
}

/** A section before it is counted. */
export interface Rendered {
  readonly id: string;
  readonly passage: Passage;
  readonly budget?: SectionBudget;
  /** Why it cannot be in the window at all. */
  readonly withheld?: Reason;
}

const NOTHING = new Passage([]);

/** Counts a section, and holds it to its own budget. */
export function measureSection({ id, passage, budget, withheld }: Rendered, count: Count): Section {
  if (withheld) return droppedSection({ id, budgetTokens: budget?.budgetTokens ?? null, reason: withheld });
  if (budget) return cappedSection(id, passage, budget, count);
  return { passage, receipt: { id, budgetTokens: null, usedTokens: passage.tokens(count), fit: "kept" } };
}

function cappedSection(id: string, passage: Passage, budget: SectionBudget, count: Count): Section {
  const { budgetTokens, overflow } = budget;
  const fullTokens = passage.tokens(count);
  const whole: Section = { passage, receipt: { id, budgetTokens, usedTokens: fullTokens, fit: "kept" } };
  if (fullTokens <= budgetTokens) return whole;

  if (overflow === "refuse") {
    throw new Defect(
      "window-overflow",
      `Section "${id}" needs ${figure(fullTokens)} tokens but its budget is ${figure(budgetTokens)}, and it ` +
        "may not be cut. Raise its budgetTokens or shorten what it prints.",
      { neededTokens: fullTokens, limitTokens: budgetTokens, largest: [{ id, tokens: fullTokens }] },
    );
  }
  const text = cutToFit(passage.text, (candidate) => count(candidate) <= budgetTokens);
  if (text === undefined) return dropSection(whole, "section-budget");
  return {
    passage: Passage.of(text),
    receipt: { id, budgetTokens, usedTokens: count(text), fit: "cut", reason: "section-budget", fullTokens },
  };
}

export function droppedSection(receipt: Omit<SectionReceipt, "usedTokens" | "fit">): Section {
  const { id, budgetTokens, ...why } = receipt;
  return { passage: NOTHING, receipt: { id, budgetTokens, usedTokens: 0, fit: "dropped", ...why } };
}

export function dropSection({ receipt }: Section, reason: Reason): Section {
  if (receipt.fit === "dropped") return { passage: NOTHING, receipt };
  const { id, budgetTokens, usedTokens, fullTokens = usedTokens } = receipt;
  return droppedSection({ id, budgetTokens, reason, fullTokens });
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}
