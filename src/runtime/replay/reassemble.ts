import type { Runtime } from "../runtime.js";
import { type Answer, unrecordedAnswer } from "../turns/answer.js";
import { type Changes, loadRecorded } from "../turns/load-recorded.js";
import { RecordedTurn } from "../turns/recorded.js";
import { runTurn } from "../turns/run-turn.js";

/** A recorded turn's first window, made again. Nothing is recorded. */
export function reassembleTurn(runtime: Runtime, id: string, changes: Changes): Promise<Answer> {
  return runTurn(
    async () => loadRecorded(runtime, await RecordedTurn.find(runtime, id), changes),
    async (_inputs, reply) => unrecordedAnswer(reply),
  );
}
