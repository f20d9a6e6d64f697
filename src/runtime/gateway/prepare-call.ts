import { Readable } from "node:stream";
import { LazyJson } from "../../base/lazy-json.js";
import { mergeSettings } from "../../core/settings.js";
import { type GatewayFormat, WIRES } from "../../providers/gateway/index.js";
import type { Sending, Upstream } from "../../upstream/index.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import type { Answer } from "../turns/index.js";
import { admitTurn } from "../turns/opening-inputs.js";
import type { Prints } from "./awaited.js";
import { type GatewayRequest, readRequest } from "./request.js";
import { makeWindow } from "./window.js";

/** A recorded window on its way. It holds no more than a call needs, since a call may last for minutes. */
export interface ReadyCall {
  readonly turnId: string;
  /** 0 at the opening. */
  readonly step: number;
  readonly model: string;
  readonly window: Pick<Answer, "recorded" | "receipt">;
  readonly prints: Promise<Prints>;
  readonly upstream: Upstream;
  readonly sending: Omit<Sending, "signal"> & { readonly format: GatewayFormat };
  readonly call: Call;
}

/** Makes and records the window for a client's request. A refusal comes before anything is recorded. */
export async function prepareCall(runtime: Runtime, given: GatewayRequest, caller: Call): Promise<ReadyCall> {
  const { format, turn, path, query } = given;
  const wire = WIRES[format];
  // An SDK repeats its key on a retry, and a retry must reach the model again.
  const call = { ...caller, idempotencyKey: undefined };
  const version = await runtime.versions.resolve(turn.app, turn.version, call);
  const { defaults, agents } = version.definition;
  const settings = mergeSettings(defaults, agents.get(turn.agent)?.settings);

  const check = async () => ({
    upstream: runtime.upstreams.find(settings.upstream ?? wire.upstream, turn.app),
    request: await readRequest(given, runtime.limits),
  });
  const { upstream, request } = await check().catch(async (error: unknown) => {
    // The gate's refusal comes first. Where nothing else is wrong, the turn itself runs the gate.
    await admitTurn(version, turn, turn.scope);
    throw error;
  });

  const { window, step, prints } = await makeWindow(runtime, request, settings, call);
  const headers = Object.fromEntries(
    wire.headers.flatMap((name) => (given.headers[name] ? [[name, given.headers[name]]] : [])),
  );
  const body = await bodyOf(window).toBytes();
  return {
    turnId: window.id,
    step,
    model: request.model,
    window: { recorded: window.recorded, receipt: window.receipt },
    prints,
    upstream,
    sending: {
      format,
      path,
      query,
      headers: { ...headers, "content-length": String(body.length) },
      body: untilSent(body),
    },
    call,
  };
}

/** Only a window that was read back for a retry has to be parsed. */
function bodyOf(window: Answer): LazyJson {
  return new LazyJson(((window.value.value ?? window.toData()) as { request: unknown }).request);
}

/** undici keeps a body until its call ends. A stream lets go of the bytes as it gives them. */
function untilSent(bytes: Buffer): Readable {
  const stream = new Readable();
  stream.push(bytes);
  stream.push(null);
  return stream;
}
