import type { Pausable } from "../base/pace.js";
import { cutToTokens } from "./cut.js";
import { Defect, figure } from "./defect.js";
import type { SectionBudget } from "./definition.js";
import type { Prices } from "./ledger.js";
import { type Measured, Passage } from "./passage.js";
import type { Reason, Recalled, SectionReceipt } from "./receipt.js";
import { idOf, type OfKind, type SectionKind } from "./section-kinds.js";

/** A section before it is counted. */
export interface Draft extends OfKind {
  readonly id: string;
  readonly passage: Passage;
  readonly budget?: SectionBudget;
  /** Why it cannot be in the window at all. */
  readonly withheld?: Reason;
}

/** One named piece of a window: its text, and what the receipt says of it. */
export interface Section extends OfKind {
  readonly passage: Passage;
  readonly receipt: SectionReceipt;
  /** For `recall`: the messages that it quotes, the best first. */
  readonly recalled?: readonly Recalled[];
}

/** A section of entries, which keeps as many as there is room for. */
export interface Divisible extends OfKind {
  /** It holds nothing that the history has, so it is fitted again whenever that grows. */
  readonly avoidsHistory?: boolean;
  /**
   * `place` puts a text in the window, instead of the one placed before, if there is room. It says whether it did.
   * The history so far starts at `fromSeq`.
   */
  within(place: (text?: Measured) => boolean, fromSeq: number): Section | undefined;
}

export function draft(kind: SectionKind, passage: Passage, name?: string | number): Draft {
  return { kind, id: idOf(kind, name), passage };
}

const NOTHING = new Passage([]);

/** Counts a section, and holds it to its own budget. */
export function* measureSection(
  { kind, id, passage, budget, withheld }: Draft,
  prices: Prices,
): Pausable<Section> {
  const budgetTokens = budget?.budgetTokens ?? null;
  if (withheld) return droppedSection(kind, { id, budgetTokens, reason: withheld });
  const fullTokens = yield* passage.measure(prices);
  const whole: Section = {
    kind,
    passage,
    receipt: { id, budgetTokens, usedTokens: fullTokens, fit: "kept" },
  };
  if (budgetTokens === null || fullTokens <= budgetTokens) return whole;

  if (budget?.overflow === "refuse") {
    throw new Defect(
      "window-overflow",
      `Section "${id}" needs ${figure(fullTokens)} tokens but its budget is ${figure(budgetTokens)}, and it ` +
        "may not be cut. Raise its budgetTokens or shorten what it prints.",
      { neededTokens: fullTokens, limitTokens: budgetTokens, largest: [{ id, tokens: fullTokens }] },
    );
  }
  const text = yield* cutToTokens(passage.text, budgetTokens, prices.count);
  if (text === undefined) return dropSection(whole, "section-budget");
  const usedTokens = prices.count(text);
  return {
    kind,
    passage: Passage.of(text),
    receipt: { id, budgetTokens, usedTokens, fit: "cut", reason: "section-budget", fullTokens },
  };
}

export function droppedSection(
  kind: SectionKind,
  receipt: Omit<SectionReceipt, "usedTokens" | "fit">,
): Section {
  const { id, budgetTokens, ...why } = receipt;
  return { kind, passage: NOTHING, receipt: { id, budgetTokens, usedTokens: 0, fit: "dropped", ...why } };
}

export function dropSection(section: Section, reason: Reason): Section {
  if (!isPresent(section)) return section;
  const { id, budgetTokens, usedTokens, fullTokens = usedTokens } = section.receipt;
  return droppedSection(section.kind, { id, budgetTokens, reason, fullTokens });
}

export function isPresent({ receipt }: Section): boolean {
  return receipt.fit !== "dropped";
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}
