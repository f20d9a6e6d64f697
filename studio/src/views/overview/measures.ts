import type { UsageTotal } from "../../../../schemas/usage.js";
import type { Query } from "../../api/url.js";
import { dollars, figure, percent } from "../../text/format.js";
import { member } from "../../text/json.js";

/** One figure of usage. The totals, the plots and the tables all show the same list of them. */
export interface Measure {
  readonly name: string;
  /** Undefined where it is not known, which is not the same as 0. */
  readonly of: (usage: UsageTotal) => number | undefined;
  readonly format: (value: number) => string;
  /** A share or a mean: those of several groups do not add up. */
  readonly isRatio?: boolean;
  /** Narrows the turns to those that it counts. */
  readonly filter?: Query;
}

export const TURNS: Measure = { name: "Turns", of: ({ turns }) => turns, format: figure };

const MOST_FEEDBACK_NAMES = 3;

export function measuresOf({ feedback }: UsageTotal): Measure[] {
  const names = Object.keys(feedback).sort((a, b) => feedback[b]!.count - feedback[a]!.count);
  return [
    {
      name: "Cost",
      of: ({ calls, unpricedCalls, costUsd }) => (calls > unpricedCalls ? costUsd : undefined),
      format: dollars,
    },
    {
      name: "Billed tokens",
      of: ({ calls, inputTokens, outputTokens }) => (calls > 0 ? inputTokens + outputTokens : undefined),
      format: figure,
    },
    {
      name: "Cache share",
      of: ({ inputTokens, cachedTokens }) => (inputTokens > 0 ? cachedTokens / inputTokens : undefined),
      format: (share) => percent(share, 1),
      isRatio: true,
    },
    { name: "Turns with cuts", of: ({ cutTurns }) => cutTurns, format: figure, filter: { cut: "true" } },
    ...names.slice(0, MOST_FEEDBACK_NAMES).map((name): Measure => ({
      name: `Mean ${name}`,
      of: (usage) => (member(usage.feedback, name) as { mean: number } | undefined)?.mean,
      format: (mean) => figure(Number(mean.toFixed(2))),
      isRatio: true,
      filter: { feedback: name },
    })),
  ];
}
