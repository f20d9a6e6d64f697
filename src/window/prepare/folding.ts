import type { Pausable } from "../../base/pace.js";
import { type Exchange, lastSeqOf } from "../../core/exchange.js";
import { isFrozen, type TurnInputs } from "../inputs.js";
import type { RenderedRun } from "../render/rendered-run.js";
import { NO_TRIMS, type Trim, type Trims } from "../trim/trim.js";
import { pastForm } from "./history.js";
import type { PreparedMessages, Stage } from "./stage.js";
import { renderTurn } from "./turn.js";

const KEEP_CALLS = 5;
// A batch costs a cache miss on the calls that are kept, and waiting costs a cache read of all that could go.
const AFTER_TOKENS = 16_000;

/** The `seq` before which calls may be folded: all but the newest `keepCalls`. Nothing, where there are no others. */
export function foldPoint({ loop, plan }: TurnInputs, past: readonly Exchange[]): number | undefined {
  const keepCalls = plan.settings.folding?.keepCalls ?? KEEP_CALLS;
  const runs = [...past, loop.opening, ...loop.rounds];
  let calls = 0;
  for (const { firstSeq, messages } of runs.reverse()) {
    for (let at = messages.length - 1; at >= 0; at--) {
      const made = messages[at]?.toolCalls?.length ?? 0;
      // The model has yet to see the results of the loop's newest calls.
      if (made > 0 && calls >= Math.max(keepCalls, firstSeq >= loop.firstSeq ? 1 : 0))
        return firstSeq + at + 1;
      calls += made;
    }
  }
  return undefined;
}

/** The past is folded only where that was asked for, and not once it is frozen into a transcript. */
export function foldedTo({ inputs }: Stage, { past, loop }: Trims, points: Omit<Trim, "cut">): Trims {
  const { settings, target } = inputs.plan;
  const foldsPast = settings.folding && !(isFrozen(inputs.contents) && target.conversation === "system");
  return { past: foldsPast ? advance(past, points) : past, loop: advance(loop, points) };
}

/** A fold point never moves back. */
export function advance(trim: Trim, points: Omit<Trim, "cut">): Trim {
  const later = (a?: number, b?: number): number | undefined => Math.max(a ?? 0, b ?? 0) || undefined;
  const foldAllBefore = later(trim.foldAllBefore, points.foldAllBefore);
  return {
    ...trim,
    foldBefore: later(later(trim.foldBefore, points.foldBefore), foldAllBefore),
    foldAllBefore,
  };
}

/** Whether `folded` saves `afterTokens` more than the messages do as they stand. */
export function* isBatchDue(
  stage: Stage,
  { past, turn, trims }: PreparedMessages,
  folded: Trims,
): Pausable<boolean> {
  const { plan, conversation, step, session } = stage.inputs;
  // With nothing to remember a batch by, only those that `startingTrims` derives hold from turn to turn.
  if (!plan.settings.folding || (step === undefined && session === undefined)) return false;
  let saved = savedBy((yield* renderTurn(stage, folded.loop)).runs) - savedBy(turn.runs);
  const form = pastForm(stage, folded.past);
  for (let back = 1; back <= past.exchanges.length; back++) {
    const [run, rendered] = [conversation.exchanges.at(-back), past.exchanges.at(-back)];
    if (!run || !rendered || lastSeqOf(run) < (trims.past.foldBefore ?? 0)) break;
    saved += savedBy([run.known(form) ?? (yield* run.render(form))]) - savedBy([rendered]);
  }
  return saved > 0 && saved >= (plan.settings.folding.afterTokens ?? AFTER_TOKENS);
}

function savedBy(runs: readonly RenderedRun[]): number {
  return runs.reduce((sum, { exchange }) => sum + (exchange.folded?.savedTokens ?? 0), 0);
}

const CHARS_A_TOKEN = 4;

/** With no session, batches are laid at even distances from the conversation's start, so each turn finds the same. */
export function startingTrims(inputs: TurnInputs): Trims {
  const { plan, session, conversation, loop } = inputs;
  const { folding } = plan.settings;
  const last = folding && session === undefined ? foldPoint(inputs, conversation.exchanges) : undefined;
  if (last === undefined) return NO_TRIMS;

  let [chars, foldBefore] = [0, 0];
  for (const { firstSeq, messages } of [...conversation.exchanges, loop]) {
    for (const [at, { role, content, toolCalls = [] }] of messages.entries()) {
      if (role === "tool") chars += content.length;
      if (toolCalls.length === 0 || firstSeq + at >= last) continue;
      for (const call of toolCalls) chars += call.arguments.length;
      if (chars >= (folding?.afterTokens ?? AFTER_TOKENS) * CHARS_A_TOKEN)
        [chars, foldBefore] = [0, firstSeq + at + 1];
    }
  }
  return foldBefore === 0 ? NO_TRIMS : { past: { foldBefore }, loop: { foldBefore } };
}
