import type { TurnRequest } from "../../../schemas/turn.js";
import { Defect } from "../../core/defect.js";
import { appFor, type Call } from "../access.js";
import { claimFor, firstResult } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import { unlessDeleted } from "../unless-deleted.js";
import { untilWritten } from "../until-written.js";
import { runTracedTurn } from "../usage/spans.js";
import { type Answer, answerAgain } from "./answer.js";
import { lineageOf } from "./lineage.js";
import { loadOpening } from "./load-opening.js";
import { recordOpening } from "./record.js";
import { RecordedTurn } from "./recorded.js";

/** Admits a turn, assembles and fits its window, and answers once that is durably recorded. */
export function openTurn(runtime: Runtime, request: TurnRequest, call?: Call): Promise<Answer> {
  return untilWritten(async () => {
    const lineage = await lineageOf(runtime, request, call);
    // A key for one app need not name it, and a retry may.
    const named =
      call?.idempotencyKey && request.parent === undefined
        ? { ...request, app: appFor(call, request.app) }
        : request;
    const claim = request.dryRun ? undefined : await claimFor(runtime, call, lineage.app, ["turns"], named);
    const firstId = claim && (await firstResult(runtime, claim));
    if (firstId !== undefined) return firstAnswer(runtime, firstId);

    return runTracedTurn(
      "mullion.turn",
      { call },
      () => loadOpening(runtime, request, lineage, call),
      (inputs, reply) => recordOpening(runtime, inputs, reply, { claim, ...call }),
    );
  });
}

async function firstAnswer(runtime: Runtime, id: string): Promise<Answer> {
  const answer = await unlessDeleted(
    RecordedTurn.find(runtime, id).then((turn) => answerAgain(turn.stored, turn.opening)),
  );
  if (answer) return answer;
  throw new Defect("conflict", "The turn that this Idempotency-Key opened has been deleted. Use a new key.");
}
