import type { SessionParams } from "../../../schemas/session.js";
import type { SummaryAsk, SummaryRequest } from "../../../schemas/summary.js";
import { defectAt } from "../../core/defect.js";
import { parseRecord } from "../../records/window-record.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { findSession } from "../sessions/reading.js";
import { checkReach, writeBasis } from "./summary.js";
import { fitSummaryTurn, openSummaryTurn } from "./summary-turn.js";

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
