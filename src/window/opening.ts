import { type Draft, measureDraft, measureSummary, type Summary } from "../core/assemble.js";
import { figure } from "../core/defect.js";
import { fitFromCutPoint, fitFromMarks } from "../core/eviction.js";
import { fit, type FitInput, type Fitted, isOverflow } from "../core/fit.js";
import type { Memory } from "../core/memory.js";
import type { Overflow } from "../core/overflow.js";
import type { Warning } from "../core/receipt.js";
import type { Rendered } from "../core/section.js";
import { showExchange } from "../core/show.js";
import type { OfferedTools } from "../core/tools.js";
import { rawLimit } from "../tokens/estimate.js";
import type { Caches } from "../runtime/caches.js";
import type { Cut, Trace } from "../records/window-record.js";
import { briefMessages } from "./current-turn.js";
import { fingerprint } from "../base/fingerprint.js";
import type { Identity } from "./payload.js";
import { limitOf, type Plan } from "./plan.js";
import { writeSection } from "./section-text.js";
import { refuse, type Window, writeWindow } from "./window.js";
import { type Conversation, type PastExchange, pastOf } from "./write-past.js";
import { writeTools } from "./write-tools.js";
import type { Writer } from "./writer.js";

/** A summary from the store has a revision; one from the request has none. */
export interface RevisedSummary extends Summary {
  readonly revision?: number;
}

export interface Opening {
  readonly identity: Identity;
  readonly plan: Plan;
  readonly writer: Writer;
  readonly factor: number;
  readonly draft: Draft<Rendered>;
  readonly tools: OfferedTools;
  readonly memory: Memory;
  readonly summary?: RevisedSummary;
  /** In the cache layout: where the session's last window began, and the summary that it held. */
  readonly cutPoint?: { readonly fromSeq: number; readonly summary?: RevisedSummary };
  readonly previous?: Trace;
}

/** Fits and writes a turn's first window. It may be run again with more of the conversation. */
export function writeOpening(
  caches: Caches,
  opening: Opening,
  conversation: Conversation,
): Window | "needs-earlier" {
  const { identity, plan, writer, factor } = opening;
  const { count } = writer.prices;
  const tools = writeTools(caches, writer, opening.tools);
  const turn = showExchange(
    { firstSeq: conversation.length + 1, messages: briefMessages(identity) },
    writer.tools,
    count,
  );
  const input: FitInput<PastExchange> = {
    draft: measureDraft(opening.draft, count),
    summary: measureSummary(opening.summary, plan.budget.summaryTokens, count),
    memory: opening.memory,
    memoryTokens: plan.budget.memoryTokens,
    past: pastOf(conversation, writer),
    memoryWindow: plan.memoryWindow,
    shape: plan.target,
    prices: writer.prices,
    frame: tools.cost,
    brief: writer.cost(turn.shown, true),
    limit: rawLimit(limitOf(plan) - plan.budget.reserveTokens, plan.model, factor),
  };

  const { fitted, summary } = fitInLayout(opening, input);
  if (isOverflow(fitted)) throw refuse(plan, factor, fitted, false);
  if (fitted.needsEarlier) return "needs-earlier";

  const pending = summary?.revision === opening.summary?.revision ? undefined : opening.summary;
  return writeWindow({
    identity,
    plan,
    writer,
    factor,
    tools,
    sections: fitted.sections.map(writeSection),
    spend: fitted.spend,
    kept: fitted.kept,
    history: pending ? { ...fitted.history, pendingThroughSeq: pending.throughSeq } : fitted.history,
    cut: cutAt(plan, fitted.kept, conversation.length, summary?.revision),
    turn,
    turnCost: input.brief,
    warnings: opening.draft.warnings.concat(loopWarnings(opening, input, fitted)),
    previous: opening.previous,
  });
}

// About what a call with a short result takes.
const ROOM_FOR_A_CALL = 200;

/** History that is held as messages can give way at a step. Sections cannot. */
function loopWarnings(
  { plan, tools }: Opening,
  input: FitInput<PastExchange>,
  { spend }: Fitted<PastExchange>,
): Warning[] {
  const room =
    input.limit + plan.budget.reserveTokens - input.frame - input.brief - spend.system - spend.context;
  if (room >= ROOM_FOR_A_CALL || tools.declared.length + tools.added.length === 0) return [];
  const message =
    `The sections leave about ${figure(room)} tokens for the tool loop and are frozen now, so a step may be refused. ` +
    "Set budget.reserveTokens.";
  return [{ code: "reserve-short", message }];
}

function fitInLayout(
  { plan, identity, summary, cutPoint = { fromSeq: 1, summary } }: Opening,
  input: FitInput<PastExchange>,
): { fitted: Fitted<PastExchange> | Overflow; summary?: RevisedSummary } {
  if (plan.target.layout === "system") return { fitted: fit(input), summary };
  if (identity.session === undefined) return { fitted: fitFromMarks(input), summary };

  const held = measureSummary(cutPoint.summary, plan.budget.summaryTokens, input.prices.count);
  const fitted = fitFromCutPoint(input, { fromSeq: cutPoint.fromSeq, summary: held });
  return { fitted, summary: !isOverflow(fitted) && fitted.evicted ? summary : cutPoint.summary };
}

export function cutAt(
  plan: Plan,
  kept: readonly PastExchange[],
  length: number,
  summaryRevision?: number,
): Cut {
  const [first] = kept;
  const fromSeq = first?.firstSeq ?? length + 1;
  if (plan.target.layout !== "cache") return { fromSeq, summaryRevision };
  return { fromSeq, terms: termsOf(plan), anchor: first && anchorOf(first), summaryRevision };
}

/** A cut binds the next turn only under the same terms: a side agent that reads no history must not erase it. */
export function termsOf({ agentName, memoryWindow, isHeld }: Plan): string {
  return fingerprint(JSON.stringify([agentName, memoryWindow, isHeld]));
}

export function anchorOf({ messages }: PastExchange): string {
  return fingerprint(messages[0]?.content ?? "");
}
