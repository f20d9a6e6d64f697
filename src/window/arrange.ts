import { digest } from "../base/fingerprint.js";
import { blocksOf } from "../core/blocks.js";
import { callIdsOf, renameCalls, UniqueIds } from "../core/call-ids.js";
import { figure } from "../core/defect.js";
import type { Fitted } from "../core/fit.js";
import type { HistoryReceipt, Repair, Warning } from "../core/receipt.js";
import { marksOf, measureReuse } from "../core/reuse.js";
import { isPresent, type Section } from "../core/section.js";
import { TEXT_REPAIRED } from "../core/well-formed.js";
import { isFrozen } from "./inputs.js";
import type { Prepared } from "./prepare/prepare.js";
import type { TurnForm } from "./prepare/turn.js";
import { type RenderedExchange, sentAs } from "./render/past-exchange.js";
import { renderBlock, renderSection } from "./render/section.js";
import { segmentsOf } from "./segments.js";
import { startAt } from "./trace.js";
import type { Prompt, Window } from "./window.js";

// One mark ends the history. The other is where the last turn put its own, in case the provider does not
// look back as far as that by itself.
const MARKED_EXCHANGES = 2;

/** Puts what the fit chose in order, with call ids that are unique, and compares it with the window before. */
export function arrange(prepared: Prepared, turn: TurnForm, fitted: Fitted<RenderedExchange>): Window {
  const { inputs, renderer, tools } = prepared;
  const { plan, previous, step } = inputs;
  const { kept } = fitted;
  const sections = fitted.sections.map(renderSection);
  const blocks = blocksOf(sections.filter(isPresent), plan.layout.name).map(renderBlock);

  const ids = new UniqueIds();
  const firstMarked = plan.layout.marksCache && renderer.provider ? kept.length - MARKED_EXCHANGES : Infinity;
  const past = kept.map((exchange, index) =>
    sentAs(exchange, ids.claim(exchange.callIds), index >= firstMarked),
  );
  const repairs = [...sectionRepairs(sections), ...turn.repairs];
  const renamed = ids.claim(callIdsOf(turn.shown));
  const shown = renamed ? renameCalls(turn.shown, renamed, repairs) : turn.shown;
  const written = renderer.write(shown, true, blocks.find(({ place }) => place === "context")?.text.value);

  const { system, context } = fitted.spend;
  const history = plan.target.conversation === "messages" ? kept.reduce((sum, { cost }) => sum + cost, 0) : 0;
  const spend = { tools: tools.cost, system, history, context, turn: turn.cost };
  const prompt: Prompt = { renderer, tools, blocks, past, turn: { shown, items: written.items }, spend };

  const revision = step === undefined ? fitted.summary?.revision : previous?.cut.summaryRevision;
  const cut = startAt(plan, kept[0], inputs.conversation.length, revision);
  const segments = segmentsOf(prompt);
  const evicted = cut.fromSeq > (previous?.cut.fromSeq ?? Infinity);
  return {
    ...prompt,
    inputs,
    sections,
    reachedSeq: prepared.candidates.past.exchanges[0]?.firstSeq ?? cut.fromSeq,
    history: historyReceiptOf(prepared, fitted),
    repairs: repairs.concat(written.repairs),
    warnings: [...prepared.warnings, ...loopWarnings(prepared, turn, fitted)],
    reuse: measureReuse(
      { previous: previous?.marks ?? [], current: segments, evicted, sameTurn: step !== undefined },
      digest,
    ),
    trace: {
      target: plan.target,
      cut,
      marks: marksOf(segments, digest),
      raw: { total: tools.cost + system + history + context + turn.cost, system, context },
      reasoningFromSeq: turn.reasoningFromSeq,
    },
  };
}

function sectionRepairs(sections: readonly Section[]): Repair[] {
  return sections
    .filter(({ passage, kind }) => passage.repaired && kind !== "user")
    .map(({ receipt }) => ({
      ...TEXT_REPAIRED,
      message: `${TEXT_REPAIRED.message} It was in "${receipt.id}".`,
    }));
}

function historyReceiptOf(
  { inputs: { contents }, waiting }: Prepared,
  fitted: Fitted<RenderedExchange>,
): HistoryReceipt {
  const pendingThroughSeq = isFrozen(contents)
    ? contents.history.pendingThroughSeq
    : fitted.summary === waiting.summary
      ? undefined
      : contents.waitingSummary?.throughSeq;
  return pendingThroughSeq === undefined ? fitted.history : { ...fitted.history, pendingThroughSeq };
}

// About what a call with a short result takes.
const ROOM_FOR_A_CALL = 200;

/** History that is held as messages can give way at a step. Sections cannot. */
function loopWarnings(
  { inputs, candidates, renderer }: Prepared,
  turn: TurnForm,
  { spend }: Fitted<RenderedExchange>,
): Warning[] {
  const { limit, frame, frozen } = candidates;
  const room = limit + inputs.plan.budget.reserveTokens - frame - turn.cost - spend.system - spend.context;
  if (frozen || room >= ROOM_FOR_A_CALL || !renderer.hasTools) return [];
  const message =
    `The sections leave about ${figure(room)} tokens for the tool loop and are frozen now, so a step may be refused. ` +
    "Set budget.reserveTokens.";
  return [{ code: "reserve-short", message }];
}
