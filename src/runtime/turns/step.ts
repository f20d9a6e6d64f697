import type { StepRequest } from "../../../schemas/turn.js";
import { Defect, defectAt } from "../../core/defect.js";
import type { Call } from "../access.js";
import { claimFor, firstResult } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { usageIn } from "../usage/report-usage.js";
import { runTracedTurn } from "../usage/spans.js";
import { type Answer, answerAgain } from "./answer.js";
import { loadStep } from "./load-step.js";
import { recordStep } from "./record.js";
import { RecordedTurn } from "./recorded.js";

/** Adds the model's calls and their results to a turn, and answers its next window. */
export function stepTurn(runtime: Runtime, id: string, request: StepRequest, call?: Call): Promise<Answer> {
  // These messages answer one window. If another step gets in first, they may not be added after it.
  let { afterStep } = request;
  return untilWritten(async () => {
    const turn = await RecordedTurn.find(runtime, id, call);
    const claim = await claimFor(runtime, call, turn.stored.app, ["turns", id, "steps"], request);
    const first = await firstResult(runtime, claim);
    if (first !== undefined) {
      const step = Number(first);
      return step > turn.stored.latestStep ? AGAIN : answerAgain(turn.stored, await turn.window(step));
    }
    checkOpen(turn, (afterStep ??= turn.stored.latestStep));

    return runTracedTurn(
      "mullion.step",
      { call, usage: () => usageIn(request) },
      () => loadStep(runtime, turn, request),
      (inputs, reply) => recordStep(runtime, inputs, reply, { claim, traceparent: call?.traceparent }),
    );
  });
}

function checkOpen({ stored }: RecordedTurn, afterStep: number): void {
  if (stored.finish)
    throw new Defect("conflict", "This turn is finished and takes no more steps. Open a new one.");
  if (afterStep === stored.latestStep) return;
  const message =
    `The turn's latest step is ${stored.latestStep}, not ${afterStep}, so these messages were not added. ` +
    "Read the turn to see what it holds.";
  throw defectAt("conflict", "/afterStep", message);
}
