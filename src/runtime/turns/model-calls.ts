import type { ModelCall } from "../../../schemas/model-call.js";
import type { ModelAnswer } from "../../../schemas/studio.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import type { Message } from "../../core/message.js";
import type { Runtime } from "../runtime.js";

/** What is stored of one sending of a window. */
export interface CallRecord extends Omit<ModelCall, "messages" | "startedAt" | "ms"> {
  readonly messages: readonly Message[];
  /** A hash of the messages in the client's request. */
  readonly sent?: string;
  /** What Studio was answered. */
  readonly answer?: ModelAnswer;
}

/** Records a call that has just ended. `awaits` is how the results of its reply's calls will find it. */
export function addModelCall(
  runtime: Runtime,
  turnId: string,
  startedAt: number,
  record: CallRecord,
  awaits?: string,
): Promise<void> {
  const times = { startedAt: new Date(startedAt).toISOString(), ms: Math.round(runtime.now() - startedAt) };
  const json = stringifyExact({ ...record, ...times });
  return runtime.store.gateway.addCall({ turnId, id: runtime.newId(), step: record.step, awaits, json });
}

export async function readModelCalls({ store }: Runtime, turnId: string): Promise<CallRecord[]> {
  return (await store.gateway.listCalls(turnId)).map((json) => parseExact(json) as CallRecord);
}

/** As a recorded turn shows them: nothing where it has none. */
export async function describeModelCalls(runtime: Runtime, turnId: string): Promise<object[] | undefined> {
  const calls = await readModelCalls(runtime, turnId);
  return calls.length === 0 ? undefined : calls.map(({ sent: _sent, answer: _answer, ...call }) => call);
}
