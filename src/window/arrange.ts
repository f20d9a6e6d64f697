import { digest } from "../base/fingerprint.js";
import { blocksOf } from "../core/blocks.js";
import { UniqueIds } from "../core/call-ids.js";
import { lastSeqOf } from "../core/exchange.js";
import type { Fitted } from "../core/fit.js";
import { marksOf, measureReuse } from "../core/reuse.js";
import { isPresent } from "../core/section.js";
import { account } from "./account.js";
import type { Prepared } from "./prepare/prepare.js";
import type { TurnForm } from "./prepare/stage.js";
import { type RenderedRun, sentAs } from "./render/rendered-run.js";
import { renderBlock, renderSection } from "./render/section.js";
import { segmentsOf } from "./segments.js";
import { heldBy, startAt } from "./trace.js";
import type { Trims } from "./trim/trim.js";
import type { Prompt, Window } from "./window.js";

/** Puts what the fit chose in order, with call ids that are unique, and compares it with the window before. */
export function arrange(prepared: Prepared, turn: TurnForm, fitted: Fitted<RenderedRun>): Window {
  const { stage, tools, trims } = prepared;
  const { inputs, renderer } = stage;
  const { plan, previous, step } = inputs;
  const { kept } = fitted;
  const sections = fitted.sections.map(renderSection);
  const blocks = blocksOf(sections.filter(isPresent), plan.layout.name).map(renderBlock);

  const runs = [...kept, ...turn.runs];
  const foldedRuns = runs.findLastIndex((run) => isSettled(run, trims)) + 1;
  const marked =
    plan.layout.marksCache && renderer.provider
      ? markedRuns(runs.length, kept.length, step && foldedRuns).slice(tools.settings?.marksEnd ? 1 : 0)
      : [];
  const ids = new UniqueIds();
  const contextText = renderer.provider && blocks.find(({ place }) => place === "context")?.text.value;
  const sent = runs.map((run, index) => ({
    cost: run.cost,
    sent: sentAs(
      run,
      ids.claim(run.callIds),
      marked.includes(index),
      index === kept.length ? contextText : undefined,
    ),
  }));

  const { system, context } = fitted.spend;
  const history = plan.target.conversation === "messages" ? kept.reduce((sum, { cost }) => sum + cost, 0) : 0;
  const spend = { tools: tools.cost, system, history, context, turn: turn.cost };
  const prompt: Prompt = {
    renderer,
    tools,
    blocks,
    past: sent.slice(0, kept.length),
    turn: sent.slice(kept.length),
    spend,
  };

  const revision = step === undefined ? fitted.summary?.revision : previous?.cut.summaryRevision;
  const cut = startAt(plan, kept[0], inputs.conversation.length, revision, trims);
  const segments = segmentsOf(prompt, foldedRuns);
  const comparison = {
    previous: previous?.marks ?? [],
    current: segments,
    evicted: cut.fromSeq > (previous?.cut.fromSeq ?? Infinity),
    folded:
      (trims.loop.foldBefore ?? 0) > (inputs.trims?.loop.foldBefore ?? inputs.trims?.past.foldBefore ?? 0),
    sameTurn: step !== undefined,
  };
  const thawedAt = step !== undefined && !stage.candidates.frozen ? step : undefined;
  return {
    inputs,
    sections,
    reachedSeq: prepared.past.exchanges[0]?.firstSeq ?? cut.fromSeq,
    reuse: measureReuse(comparison, digest),
    trace: {
      target: plan.target,
      cut: { held: heldBy(plan, prepared.choices), ...cut },
      marks: marksOf(segments, digest),
      raw: { total: tools.cost + system + history + context + turn.cost, system, context },
      reasoningFromSeq: turn.reasoningFromSeq,
      sectionsAtStep: thawedAt ?? (step && previous?.sectionsAtStep),
    },
    ...prompt,
    ...account(prepared, turn, fitted),
  };
}

/** Whether the next batch of folding will leave it as it is. */
function isSettled(run: RenderedRun, { past, loop }: Trims): boolean {
  return run.position === "past"
    ? lastSeqOf(run) < (past.foldBefore ?? 0)
    : run.firstSeq < (loop.foldBefore ?? 0);
}

/**
 * Which runs carry a cache mark: the last of the turn, the last of the past, and one more. At an opening that
 * is where the last turn put its own, in case the provider does not look back so far by itself. At a step with
 * folded calls it is the last of those, which is as far as the next batch will leave the prompt unchanged.
 */
function markedRuns(runs: number, pastRuns: number, foldedRuns: number | undefined): number[] {
  return [runs - 1, pastRuns - 1, foldedRuns ? foldedRuns - 1 : pastRuns - 2];
}
