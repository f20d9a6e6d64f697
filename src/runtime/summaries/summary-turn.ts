/** A summary is asked for with an ordinary turn, whose held history is the messages to cover. */
import type { Message as WireMessage } from "../../../schemas/message.js";
import type { SummaryAsk } from "../../../schemas/summary.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { parseExact } from "../../base/json.js";
import { Defect, figure } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import { SECTION_KINDS } from "../../core/section-kinds.js";
import type { ListedSession, StoredMessage } from "../../store/store.js";
import { planWindow } from "../../window/plan.js";
import type { Runtime } from "../runtime.js";
import { exchangeStart, readMessages, readSessionSummary } from "../sessions/reading.js";
import type { Answer } from "../turns/answer.js";
import { loadOpening } from "../turns/load-opening.js";
import { recordOpening } from "../turns/record.js";
import { runTurn } from "../turns/run-turn.js";
import { untilWritten } from "../until-written.js";
import { bareVersion } from "./bare-version.js";

/** A session as it was read, in its app. */
export type AppSession = ListedSession & { readonly app: string };

/** The dry run that covers most of the messages up to `wanted`. Nothing where the summary has them all. */
export async function fitSummaryTurn(
  runtime: Runtime,
  session: AppSession,
  ask: SummaryAsk,
  wanted: number,
): Promise<{ turn: TurnRequest; throughSeq: number } | undefined> {
  const summary = await readSessionSummary(runtime, session);
  if (wanted <= (summary?.throughSeq ?? 0)) return undefined;
  const version = await runtime.versions.resolve(session.app, ask.version);
  const {
    summaryTokens = version.definition.defaults.budget?.summaryTokens ?? SECTION_KINDS.summary.budgetTokens,
  } = ask.budget ?? {};
  const { contextTokens, outputTokens: usual } = planWindow(bareVersion(version), ask).budget;
  // The usual room for an answer is all of a local model's window, or more.
  const { outputTokens = Math.min(usual, Math.floor(contextTokens / 4)) } = ask.budget ?? {};
  const limit = contextTokens - outputTokens;
  const base: TurnRequest = {
    version: version.version,
    session: session.name,
    format: ask.format,
    model: ask.model,
    layout: "system",
    conversation: "system",
    budget: { ...ask.budget, outputTokens, summaryTokens: Math.max(0, limit) },
    summary: summary && { text: summary.text, throughSeq: 0 },
    brief: briefFor(ask.prompt, summaryTokens),
    dryRun: true,
  };

  // From an exchange's start, since a result's view is found through its call.
  const afterSeq = (await exchangeStart(runtime, session, (summary?.throughSeq ?? 0) + 1)) - 1;
  async function fits(history: WireMessage[]): Promise<boolean> {
    const { receipt } = await openSummaryTurn(runtime, session, { ...base, history });
    const isSummaryWhole = receipt.sections.every(({ id, fit }) => id !== "summary" || fit === "kept");
    return receipt.history.dropped === 0 && isSummaryWhole;
  }
  const read = await readPastFit(
    readMessages(runtime, session, afterSeq, wanted),
    limit,
    runtime.limits.bodyBytes,
    fits,
  );
  const ends = read.flatMap((_, at) =>
    at + 1 === read.length || read[at + 1]?.role === "user" ? [at + 1] : [],
  );
  const count = await lastThat(ends, (end) => fits(read.slice(0, end)));
  if (count !== undefined)
    return { turn: { ...base, history: read.slice(0, count) }, throughSeq: afterSeq + count };
  if (read.length === 0) throw notFound("session", session.name);
  const detail = `The summary so far and the next exchange do not fit in ${figure(limit)} tokens. Raise budget.contextTokens, or name a model with a larger window.`;
  throw new Defect("window-overflow", detail, { limitTokens: limit });
}

/** Reads whole exchanges until they are more than fits. Views can shrink them, so their stored size is only a hint. */
async function readPastFit(
  messages: AsyncIterable<StoredMessage>,
  limit: number,
  mostCharacters: number,
  fits: (history: WireMessage[]) => Promise<boolean>,
): Promise<WireMessage[]> {
  const read: WireMessage[] = [];
  let [tokens, characters, nextTrial] = [0, 0, Math.max(0, limit)];
  for await (const stored of messages) {
    const { reasoning: _, ...message } = parseExact(stored.json) as WireMessage;
    if (message.role === "user" && (tokens > nextTrial || characters > mostCharacters)) {
      if (characters > mostCharacters || !(await fits(read))) break;
      nextTrial = 2 * tokens;
    }
    read.push(message);
    tokens += stored.tokens;
    characters += stored.json.length;
  }
  return read;
}

/** For a test that holds for some first items and no others. The last is tried first, since it usually passes. */
async function lastThat<Item>(
  items: readonly Item[],
  holds: (item: Item) => Promise<boolean>,
): Promise<Item | undefined> {
  let [low, high] = [-1, items.length];
  for (let at = high - 1; at > low; at = (low + high) >> 1) {
    if (await holds(items[at] as Item)) low = at;
    else high = at;
  }
  return items[low];
}

/** The turn belongs to the session, so that it is erased with it, but sees nothing of it beyond its request. */
export function openSummaryTurn(runtime: Runtime, session: AppSession, turn: TurnRequest): Promise<Answer> {
  const lineage = { app: session.app, version: turn.version, subject: session.subject, aside: true } as const;
  return untilWritten(() =>
    runTurn(
      () => loadOpening(runtime, turn, lineage),
      (inputs, reply) => {
        // Recording it would bring a deleted session back.
        if (inputs.head.sessionId !== session.id) throw notFound("session", session.name);
        return recordOpening(runtime, inputs, reply, {});
      },
    ),
  );
}

const USUAL_PROMPT =
  "Keep what the assistant needs to carry on: the user's goals, preferences and constraints, what was decided " +
  "or done, what is still open, and exact names, numbers, dates and identifiers. Where a later message corrects " +
  "an earlier one, keep the correction. Write in the conversation's language.";

// Low enough for most languages, since a summary that passes its budget is cut.
const WORDS_A_TOKEN = 0.5;

function briefFor(prompt = USUAL_PROMPT, summaryTokens: number): string {
  const words = Math.max(1, Math.floor(summaryTokens * WORDS_A_TOKEN));
  return `Write one summary of the conversation above, together with the summary of its earlier part if there is one.\n\n${prompt}\n\nAnswer with the summary alone, in at most ${words} words.`;
}
