import type { Pausable } from "../base/pace.js";
import type { Prices } from "./ledger.js";
import { Passage } from "./passage.js";
import { draft, isBlank, measureSection, type Section } from "./section.js";

export interface Summary {
  readonly text: string;
  /** The last message that it stands in for. */
  readonly throughSeq: number;
  /** One from the store has a revision; one from the request has none. */
  readonly revision?: number;
}

export type SummarySection = Section & Omit<Summary, "text">;

export function* measureSummary(
  summary: Summary | undefined,
  budgetTokens: number,
  prices: Prices,
): Pausable<SummarySection | undefined> {
  if (!summary || isBlank(summary.text)) return undefined;
  const { text, throughSeq, revision } = summary;
  const passage = new Passage([{ text: "Summary of the earlier conversation:\n" }, { text }]);
  const budget = { budgetTokens, overflow: "cut" } as const;
  return {
    ...(yield* measureSection({ ...draft("summary", passage), budget }, prices)),
    throughSeq,
    revision,
  };
}
