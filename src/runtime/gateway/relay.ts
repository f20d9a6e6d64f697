import { tracedCall, usageAttributes } from "../../base/gen-ai-spans.js";
import { stringifyExact } from "../../base/json.js";
import type { Span } from "../../base/tracing.js";
import { type Arriving, UpstreamFault } from "../../upstream/index.js";
import type { Runtime } from "../runtime.js";
import { finishTurn } from "../turns/index.js";
import { addModelCall } from "../turns/model-calls.js";
import { recordCall } from "../usage/record-call.js";
import { awaitsOf, callsOf } from "./awaited.js";
import { type Heard, Listener } from "./listener.js";
import type { ReadyCall } from "./prepare-call.js";
import { isOvertaken } from "./window.js";

/** The reasons with which a receiver's signal is aborted. */
export type Stop = "client-left" | "shutdown";

/** Where an upstream's answer goes. */
export interface Receiver {
  readonly signal: AbortSignal;
  start(head: Omit<Arriving, "body">): void;
  /** No more is read from the upstream until it settles. */
  write(chunk: Buffer): Promise<unknown> | undefined;
}

interface Outcome extends Omit<Heard, "ending"> {
  readonly ending: Heard["ending"] | Stop | "refused" | "unreachable" | "stalled";
  readonly status?: number;
}

export interface Ended {
  readonly ending: Outcome["ending"];
  readonly status?: number;
  /** For the answer to start. */
  readonly waitedMs?: number;
  /** Why the upstream's answer did not reach its end. */
  readonly fault?: unknown;
  /** Settles once the call is recorded, with the error that kept it from that. */
  readonly recording: Promise<unknown>;
}

// A store that hangs must not keep a reply from its client.
export const RECORD_WAIT_MS = 2_000;

/** Sends a window, hands on the answer as it arrives, and records how the call ended. It never throws. */
export function relay(runtime: Runtime, ready: ReadyCall, receiver: Receiver): Promise<Ended> {
  const { model, sending, call, turnId } = ready;
  return tracedCall(
    { operation: "chat", format: sending.format, model, traceparent: call.traceparent },
    (span) => {
      span?.set({ "mullion.turn.id": turnId });
      return carry(runtime, ready, receiver, span);
    },
  );
}

async function carry(runtime: Runtime, ready: ReadyCall, receiver: Receiver, span?: Span): Promise<Ended> {
  const { signal } = receiver;
  const startedAt = runtime.now();
  const listener = new Listener(ready.sending.format, runtime.limits.bodyBytes);
  let status: number | undefined;
  let waitedMs: number | undefined;
  let ended: Ended | undefined;

  async function end(fault?: unknown): Promise<Ended> {
    const outcome = { ...(await outcomeOf(listener, status, fault, signal)), status };
    span?.set({ ...usageAttributes(outcome.usage), "http.response.status_code": status });
    if (outcome.ending !== "complete") span?.fail(outcome.ending);
    const recording = record(runtime, ready, startedAt, outcome).catch((error: unknown) => error);
    await atMost(RECORD_WAIT_MS, recording);
    return { ending: outcome.ending, status, waitedMs, recording };
  }

  try {
    const { body, ...head } = await ready.upstream.send({ ...ready.sending, signal });
    [status, waitedMs] = [head.status, runtime.now() - startedAt];
    receiver.start(head);
    for await (const chunk of body) {
      listener.add(chunk);
      // Some SDKs act on the last event at once, and their next request may reach another replica.
      if (listener.isOver) ended ??= await end();
      await receiver.write(chunk);
    }
  } catch (fault) {
    return { ...(ended ?? (await end(fault))), fault };
  }
  return ended ?? end();
}

async function outcomeOf(
  listener: Listener,
  status: number | undefined,
  fault: unknown,
  signal: AbortSignal,
): Promise<Outcome> {
  if (status !== undefined && status >= 300) return { ending: "refused", detail: listener.start };
  const heard = await listener.heard();
  if (fault === undefined || heard.ending === "failed") return heard;
  if (signal.aborted) return { ...heard, ending: signal.reason as Stop, detail: undefined };
  const { stalled, detail }: Partial<UpstreamFault> = fault instanceof UpstreamFault ? fault : {};
  return { ...heard, ending: stalled ? "stalled" : status === undefined ? "unreachable" : "broken", detail };
}

async function record(
  runtime: Runtime,
  ready: ReadyCall,
  startedAt: number,
  outcome: Outcome,
): Promise<void> {
  const { turnId, step, model, call } = ready;
  const prints = await ready.prints;
  const { format } = ready.sending;
  const { ending, status, finishReason, detail, usage, messages = [], reply = [], goesOn } = outcome;
  const calls = ending === "complete" ? callsOf(messages) : [];
  // Where the provider gives a call no id, the reader has made one up.
  const hasIds = calls[0] && stringifyExact(reply).includes(JSON.stringify(calls[0].id));
  const awaits =
    calls[0] &&
    awaitsOf(
      prints,
      calls.map(({ id, name }) => (hasIds ? id : name)),
    );
  const said = {
    step,
    ending,
    status,
    finishReason,
    detail,
    messages,
    usage,
    sent: awaits && prints.messages,
  };
  await Promise.all([
    addModelCall(runtime, turnId, startedAt, said, awaits),
    usage && recordCall(runtime, turnId, { step, format, model, usage }),
  ]);
  if (ending !== "complete" || calls.length > 0 || messages.length === 0 || goesOn) return;
  try {
    await finishTurn(runtime, turnId, { providerMessages: { format, messages: reply }, usage }, call);
  } catch (error) {
    if (!isOvertaken(error)) throw error;
  }
}

function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, ms)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
