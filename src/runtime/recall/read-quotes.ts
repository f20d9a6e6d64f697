import { type Pausable, paced } from "../../base/pace.js";
import type { Definition } from "../../core/definition.js";
import type { Message, ToolCall } from "../../core/message.js";
import type { Quote } from "../../core/recall.js";
import { BUILTIN_NAMES } from "../../core/settings.js";
import { throughViews } from "../../core/show.js";
import { excerptOf, worthOf } from "../../search/excerpt.js";
import { CALLING, RESULT } from "../../search/message-entry.js";
import type { MessageIndex } from "../../search/message-index.js";
import type { MessageQuery } from "../../search/message-query.js";
import { nearnessOf, type Ranking } from "../../search/rank-messages.js";
import type { Candidate } from "../../search/shortlist.js";
import { termsOf } from "../../search/terms.js";
import { counterFor } from "../../tokens/counter.js";
import { countInSlices } from "../../tokens/in-slices.js";
import type { Runtime } from "../runtime.js";
import { readMessages } from "./read-messages.js";
import type { Searcher } from "./read-index.js";

/** A query, and the messages that it may find. */
export interface Search {
  readonly searcher: Searcher;
  readonly index: MessageIndex;
  readonly within: Uint8Array;
  readonly query: MessageQuery;
  /** Its tools' views decide what a result shows. */
  readonly definition: Definition;
}

/** A message of more than `whole` tokens is quoted as a passage. */
export interface QuoteSizes {
  readonly whole: number;
  readonly passage: number;
}

// With the same words, what someone said scores about twice this.
const RESULT_WORTH = 0.7;

/** The candidates as a model may see them. A result is scored here, by what its view shows, and may come to nothing. */
export async function readQuotes(
  runtime: Runtime,
  search: Search,
  { said, worths }: Ranking,
  candidates: readonly Candidate[],
  sizes: QuoteSizes,
): Promise<(Quote & { readonly tokens: number })[]> {
  const { index, query, definition } = search;
  const callers = new Map(candidates.map(({ message }) => [message, callerOf(search, message)]));
  const wanted = [...callers].flat().filter((message) => message >= 0);
  const messages = await readMessages(runtime, search.searcher, index, wanted);

  function* quoteAll(): Pausable<(Quote & { tokens: number })[]> {
    const quotes = [];
    for (const { message: number, seqHere } of candidates) {
      const stored = messages.get(number);
      const isResult = stored?.role === "tool";
      const message = isResult
        ? yield* viewed(stored, messages.get(callers.get(number) ?? -1), definition)
        : stored;
      if (!message) continue;
      const { content } = message;
      const isAsStored = content === stored?.content;
      const full = isAsStored
        ? (index.tokens[number] as number)
        : yield* countInSlices(counterFor().count, content);
      const tokens = full > sizes.whole ? sizes.passage : full;
      const text =
        tokens < full ? yield* excerptOf(content, (content.length * tokens) / full, worths) : content;
      const time = index.times[number] as number;
      const score = isResult
        ? RESULT_WORTH * worthOf(termsOf(text), worths) * (1 + nearnessOf(time, query.periods))
        : (said[number] as number);
      if (score === 0) continue;
      const { run, seq } = index.placeOf(number);
      quotes.push({
        session: run.session,
        seq,
        seqHere,
        createdAt: Number.isNaN(time) ? undefined : time,
        message: text === content ? message : { ...message, content: text },
        tokens,
        score: Math.ceil(score * 1000) / 1000,
      });
    }
    return quotes;
  }
  return paced(quoteAll());
}

/** For a result, the last message before it that calls tools. Otherwise -1. */
function callerOf({ index, within }: Search, message: number): number {
  if (index.kinds[message] !== RESULT) return -1;
  const { run, seq } = index.placeOf(message);
  for (const [earlier] of index.backwards(run.sessionId, within, seq))
    if (index.kinds[earlier] === CALLING) return earlier;
  return -1;
}

function* viewed(
  result: Message,
  caller: Message | undefined,
  { tools }: Definition,
): Pausable<Message | undefined> {
  const call = callAnsweredBy(result, caller?.toolCalls ?? []);
  // Where it is unclear whose result this is, any view might have hidden some of it.
  if (!call) return [...tools.values()].some(({ view }) => view) ? undefined : result;
  // A built-in's answer is a copy, which would outlive the deletion of what it quotes.
  if (BUILTIN_NAMES.some((name) => name === call.name) && !tools.has(call.name)) return undefined;
  const pair = [{ role: "assistant", content: "", toolCalls: [call] } as const, result];
  const [, shown] = yield* throughViews(
    pair.map((message, seq) => ({ seq, message })),
    tools,
  );
  return shown && { ...shown.message, name: call.name };
}

function callAnsweredBy({ toolCallId, name }: Message, calls: readonly ToolCall[]): ToolCall | undefined {
  const byId = calls.filter(({ id }) => toolCallId === undefined || id === toolCallId);
  const byName = byId.filter((call) => call.name === name);
  const [call, ...others] = byName.length > 0 ? byName : byId;
  return others.every((other) => other.name === call?.name) ? call : undefined;
}
