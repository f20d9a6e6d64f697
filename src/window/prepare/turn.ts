import type { Pausable } from "../../base/pace.js";
import type { Shown } from "../../core/exchange.js";
import type { Form } from "../render/message-run.js";
import { type RenderedRun, renderShown } from "../render/rendered-run.js";
import { cutResults } from "../trim/cut-results.js";
import type { Trim } from "../trim/trim.js";
import { overCaps, runWithNotes, withNotes } from "./caps.js";
import { loopRoom, type Stage, type TurnForm } from "./stage.js";

// The start of an older result is not worth a search for the cut, and a broken cache, at every step.
const ROUNDS_CUT_IN_PART = 20;

/** The brief and the loop under a trim. Unless told otherwise, reasoning is left out as in the window before. */
export function* renderTurn(stage: Stage, trim: Trim, unsignedBefore?: number): Pausable<TurnForm> {
  const { inputs, renderer, stubs } = stage;
  const { loop, step, previous } = inputs;
  const reasoningFromSeq = unsignedBefore ?? (step === undefined ? undefined : previous?.reasoningFromSeq);
  const round: Form = { renderer, stubs, trim, position: "round", unsignedBefore: reasoningFromSeq };
  const opening: Form = { loop, ...round, position: "opening" };
  const shown = [
    loop.opening,
    ...loop.rounds.filter(({ firstSeq }) => firstSeq >= (trim.cut?.leaveOutBefore ?? 0)),
  ];

  const rendered: RenderedRun[] = [];
  for (const run of shown) {
    const form = run === loop.opening ? opening : round;
    rendered.push(run.known(form) ?? (yield* run.render(form)));
  }
  const withheld = overCaps(stage, rendered);
  const runs = yield* withNotes(rendered, withheld);
  const whole = { runs, cost: costOf(runs), reasoningFromSeq };
  const cutsPlainly = stubs.style === "" && trim.foldBefore === undefined && !trim.cut;
  if (whole.cost <= loopRoom(stage) || !cutsPlainly) return whole;

  // With no setting that asks for more, results are cut to a bare mark, the oldest first, while that is enough.
  const cut = [...runs];
  let over = whole.cost - loopRoom(stage);
  const [emptyOpening, emptyRound] = [opening, round].map((form) => ({ ...form, emptied: true })) as [
    Form,
    Form,
  ];
  for (const [index, run] of shown.entries()) {
    const [uncut, form] = [runs[index] as RenderedRun, index === 0 ? emptyOpening : emptyRound];
    const emptied = yield* runWithNotes(run.known(form) ?? (yield* run.render(form)), withheld);
    const isLast = uncut.cost - emptied.cost >= over;
    const keepsPart = isLast && shown.length - index <= ROUNDS_CUT_IN_PART;
    cut[index] = keepsPart ? yield* withResultsCut(uncut, uncut.cost - over) : emptied;
    if (isLast) return { runs: cut, cost: costOf(cut), reasoningFromSeq };
    over -= uncut.cost - emptied.cost;
  }
  return whole;
}

function* withResultsCut(run: RenderedRun, room: number): Pausable<RenderedRun> {
  const { renderer, position } = run;
  function* fits(shown: readonly Shown[]): Pausable<boolean> {
    const cost = yield* renderer.price(shown, position);
    yield;
    return cost <= room;
  }
  return yield* renderShown(
    run,
    yield* cutResults(run.exchange, fits, renderer.prices.count),
    renderer,
    position,
  );
}

export function costOf(runs: readonly RenderedRun[]): number {
  return runs.reduce((sum, { cost }) => sum + cost, 0);
}
