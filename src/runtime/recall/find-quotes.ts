import { paced } from "../../base/pace.js";
import type { Quote } from "../../core/recall.js";
import { rankMessages } from "../../search/rank-messages.js";
import { shortlist } from "../../search/shortlist.js";
import type { Runtime } from "../runtime.js";
import { type QuoteSizes, readQuotes, type Search } from "./read-quotes.js";

export const QUOTE_SIZES: QuoteSizes = { whole: 1600, passage: 600 };

const TOKENS_OF_A_LABEL = 6;
// Some will not fit, and smaller ones take their place.
const SPARE = 1.3;
// Each has to be read and put through its view.
const RESULTS_LOOKED_AT = 16;

/** Enough quotes to fill a budget, in the order in which they should get room. */
export async function findQuotes(
  runtime: Runtime,
  search: Search,
  budgetTokens: number,
  seqsHere?: ReadonlyMap<number, number>,
): Promise<Quote[]> {
  const { index, within, query } = search;
  const sizes = {
    whole: Math.min(QUOTE_SIZES.whole, Math.max(0.8 * budgetTokens - 30, budgetTokens / 2)),
    passage: Math.min(QUOTE_SIZES.passage, budgetTokens / 2),
  };
  const costOf = (message: number): number => {
    const tokens = index.tokens[message] as number;
    return (tokens > sizes.whole ? sizes.passage : tokens) + TOKENS_OF_A_LABEL;
  };
  const ranking = await paced(rankMessages(index, within, query));
  const values = ranking.said.slice();
  for (let message = 0; message < values.length; message++)
    if (values[message]) values[message] = valueOf(values[message] as number, costOf(message));
  const candidates = [
    ...shortlist(index, values, { size: SPARE * budgetTokens, costOf, seqsHere }),
    ...shortlist(index, ranking.results, { size: RESULTS_LOOKED_AT, costOf: () => 1, seqsHere }),
  ];
  const quotes = await readQuotes(runtime, search, ranking, candidates, sizes);
  const worth = ({ score, tokens }: (typeof quotes)[number]) => valueOf(score, tokens + TOKENS_OF_A_LABEL);
  return quotes.sort((a, b) => worth(b) - worth(a));
}

/** By score alone, one long answer would take the room of many short messages. By score a token, none would get in. */
const valueOf = (score: number, tokens: number): number => score / Math.sqrt(tokens);
