import type { StepRequest } from "../../../schemas/turn.js";
import { defectAt } from "../../core/defect.js";
import type { Reply } from "../../window/write/write.js";
import type { Runtime } from "../runtime.js";
import { type Answer, unrecordedAnswer } from "../turns/answer.js";
import { calibrationSeen, type Changes, loadRecorded } from "../turns/load-recorded.js";
import { planStep, stepInputs } from "../turns/load-step.js";
import { advanced } from "../turns/progress.js";
import { RecordedTurn } from "../turns/recorded.js";
import { runTurn } from "../turns/run-turn.js";
import type { TurnInputs } from "../../window/inputs.js";

const recordNothing = async (_inputs: TurnInputs, reply: Reply): Promise<Reply> => reply;

/** One of a recorded turn's windows, made again. Nothing is recorded. */
export async function reassembleTurn(
  runtime: Runtime,
  id: string,
  changes: Changes,
  step = 0,
): Promise<Answer> {
  const turn = await RecordedTurn.find(runtime, id);
  const { latestStep } = turn.stored;
  if (step <= latestStep) {
    for await (const reply of reassembleWindows(runtime, turn, changes)) {
      if ((reply.window.inputs.step ?? 0) === step) return unrecordedAnswer(reply);
    }
  }
  throw defectAt("not-found", "/step", `The turn has no step ${step}: its latest is ${latestStep}.`);
}

/**
 * Every window of a recorded turn, made again from the messages that its steps added. Each builds on the one
 * made before it. `unrecordedAnswer` gives one as a caller would get it.
 */
export async function* reassembleWindows(
  runtime: Runtime,
  turn: RecordedTurn,
  changes: Changes,
): AsyncGenerator<Reply> {
  let reply = await runTurn(() => loadRecorded(runtime, turn, changes), recordNothing);
  let progress = advanced({ opened: await turn.request(), loopBytes: 0 }, reply.window, []);
  yield reply;
  for await (const step of turn.steps()) {
    const { inputs, trace } = reply.window;
    const request = await step.parse<StepRequest>(step.record.input);
    const plan = planStep(inputs.plan.version, progress.opened, request, trace, changes.settings);
    const calibration = await calibrationSeen(runtime, plan, step);
    const next = {
      request,
      added: await step.messages(),
      plan,
      calibration,
      previous: trace,
      receipt: reply.receipt,
    };
    reply = await runTurn(async () => stepInputs(runtime, turn.stored, progress, next), recordNothing);
    progress = advanced(progress, reply.window, []);
    yield reply;
  }
}
