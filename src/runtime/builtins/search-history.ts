import { z } from "zod";
import { paced } from "../../base/pace.js";
import { measureRecall } from "../../core/recall.js";
import { counterFor } from "../../tokens/counter.js";
import { countInSlices } from "../../tokens/in-slices.js";
import { meaningOf } from "../embeddings/query-meaning.js";
import { findQuotes } from "../recall/find-quotes.js";
import { searchFor } from "../recall/load-recall.js";
import { type Builtin, pageTokens } from "./builtin.js";

const MOST_TOKENS = 2000;

export const searchHistory: Builtin<{ query: string }> = {
  description: "Searches earlier messages with this user, and gives the best matches with their dates.",
  arguments: z.object({
    query: z.string().min(1).describe('Words that the messages would hold, and any date, such as "in May".'),
  }),
  async answer({ query: text }, turn) {
    const { runtime, opened, plan } = turn;
    const { timeZone } = opened;
    const tokens = Math.min(MOST_TOKENS, pageTokens(plan));
    const meaning = meaningOf(runtime, plan.version.app, plan.settings.embeddings, text);
    const quotes = await findQuotes(runtime, await searchFor(runtime, { ...turn, meaning }, text), tokens);
    const { count } = counterFor(plan.model.tokenizer);
    const counting = { count, weigh: count, countAhead: (line: string) => countInSlices(count, line) };
    const found = (await paced(measureRecall({ quotes, timeZone }, tokens, counting))).within(
      () => true,
      Infinity,
    );
    return { content: found?.passage.text || "No earlier message matches. Try other words, or fewer." };
  },
};
