import type { Message as WireMessage } from "../../../schemas/message.js";
import type { SessionParams } from "../../../schemas/session.js";
import type { SummaryAsk, SummaryRequest } from "../../../schemas/summary.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { parseExact } from "../../base/json.js";
import { Defect, defectAt, figure } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import { SECTION_KINDS } from "../../core/section-kinds.js";
import { parseRecord } from "../../records/window-record.js";
import type { ListedSession } from "../../store/store.js";
import { limitOf, planWindow } from "../../window/plan.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { exchangeStart, findSession, readMessages, readSessionSummary } from "../sessions/reading.js";
import type { Answer } from "../turns/answer.js";
import { loadOpening } from "../turns/load-opening.js";
import { recordOpening } from "../turns/record.js";
import { runTurn } from "../turns/run-turn.js";
import { untilWritten } from "../until-written.js";
import { bareVersion } from "./bare-version.js";
import { checkReach, writeBasis } from "./summary.js";

/** A session as it was read, in its app. */
export type AppSession = ListedSession & { readonly app: string };

/** A body that asks a model for the summary so far and the next messages as one summary. */
export async function requestSummary(
  runtime: Runtime,
  name: SessionParams,
  ask: SummaryAsk,
  call?: Call,
): Promise<SummaryRequest> {
  const session = { ...(await findSession(runtime, name, call)), app: name.app };
  const wanted = ask.throughSeq ?? Math.min(session.length, await lastDropped(runtime, name));
  checkReach(session, wanted);
  const fitted = await fitSummaryTurn(runtime, session, ask, wanted);
  if (!fitted) {
    const why =
      ask.throughSeq === undefined
        ? "The latest turn dropped no message that the summary lacks"
        : "The summary already reaches that far";
    throw defectAt("request-invalid", "/throughSeq", `${why}. Give the seq of a later message to cover.`);
  }
  const { request } = (await openSummaryTurn(runtime, session, fitted.turn)).toData() as SummaryRequest;
  return { request, throughSeq: fitted.throughSeq, basedOn: writeBasis(session, fitted.throughSeq) };
}

async function lastDropped({ store }: Runtime, name: SessionParams): Promise<number> {
  const { lastWindow } = await store.turns.readSources({ ...name, tokens: 0 });
  return (lastWindow && parseRecord(lastWindow).receipt.history.droppedRange?.throughSeq) ?? 0;
}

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
  const limit = limitOf(planWindow(bareVersion(version), ask));
  const base: TurnRequest = {
    version: version.version,
    session: session.name,
    format: ask.format,
    model: ask.model,
    layout: "system",
    conversation: "system",
    budget: { ...ask.budget, summaryTokens: Math.max(0, limit) },
    summary: summary && { text: summary.text, throughSeq: 0 },
    brief: briefFor(ask.prompt, summaryTokens),
    dryRun: true,
  };

  // From an exchange's start, since a result's view is found through its call.
  const afterSeq = (await exchangeStart(runtime, session, (summary?.throughSeq ?? 0) + 1)) - 1;
  const history: WireMessage[] = [];
  const turnWith = (count: number): TurnRequest => ({ ...base, history: history.slice(0, count) });
  async function fits(count: number): Promise<boolean> {
    const { receipt } = await openSummaryTurn(runtime, session, turnWith(count));
    return (
      receipt.history.dropped === 0 &&
      receipt.sections.every(({ id, fit }) => id !== "summary" || fit === "kept")
    );
  }

  // Views can make messages far shorter than they are stored, so only the fit tells when enough has been read.
  const ends: number[] = [];
  let [tokens, characters, nextTrial] = [0, 0, limit];
  let isWhole = true;
  for await (const stored of readMessages(runtime, session, afterSeq, wanted)) {
    const { reasoning: _, ...message } = parseExact(stored.json) as WireMessage;
    if (message.role === "user" && history.length > 0) {
      ends.push(history.length);
      isWhole =
        characters <= runtime.limits.bodyBytes && (tokens <= nextTrial || (await fits(history.length)));
      if (!isWhole) break;
      if (tokens > nextTrial) nextTrial = 2 * tokens;
    }
    history.push(message);
    tokens += stored.tokens;
    characters += stored.json.length;
  }
  if (isWhole && afterSeq + history.length < wanted) throw notFound("session", session.name);
  if (isWhole) ends.push(history.length);

  const count = await lastThat(ends, fits);
  if (count !== undefined) return { turn: turnWith(count), throughSeq: afterSeq + count };
  const detail = `The summary so far and the next exchange do not fit in ${figure(limit)} tokens. Raise budget.contextTokens, or name a model with a larger window.`;
  throw new Defect("window-overflow", detail, { limitTokens: limit });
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
