import { z } from "zod";
import { JsonObject, Name } from "../../../schemas/common.js";
import { letOthersRun, paced } from "../../base/pace.js";
import { defectAt, figure } from "../../core/defect.js";
import type { Limits } from "../../core/limits.js";
import { type Message, opensExchange } from "../../core/message.js";
import { type GatewayFormat, WIRES } from "../../providers/gateway/index.js";
import { cacheMarks } from "../../providers/gateway/request.js";
import type { ClientRequest } from "../../providers/gateway/wire.js";
import { providerFor } from "../../providers/index.js";
import { Field } from "../../providers/read/field.js";
import { parseRequestPaced, tooLarge } from "../../request/parse-request.js";
import type { Headers } from "../../upstream/index.js";

/** The fields of a turn that a client gives in its URL and headers. */
export interface TurnFields {
  readonly app: string;
  readonly agent: string;
  readonly version?: string;
  readonly scope?: Readonly<Record<string, unknown>>;
  readonly subject?: string;
  readonly session?: string;
  readonly tags?: Record<string, string>;
}

/** A call that an SDK made. */
export interface GatewayRequest {
  readonly format: GatewayFormat;
  readonly turn: TurnFields;
  /** Whether the session holds the past, so that the body has only what is new. */
  readonly isStored: boolean;
  /** Where the URL names it. */
  readonly model?: string;
  readonly body: unknown;
  /** The rest goes to the upstream: only those `headers` that choose the provider's version and features. */
  readonly path: string;
  readonly query: string;
  readonly headers: Headers;
}

/** Its body, read and held to the limits. */
export interface ReadRequest
  extends Omit<ClientRequest, "messages" | "path">, Pick<GatewayRequest, "format" | "turn" | "isStored"> {
  readonly model: string;
  readonly messages: readonly Message[];
  /** Whether the last of them was sent in one message with the results before it. */
  readonly saysBesideResults: boolean;
  readonly cacheMarks: ReturnType<typeof cacheMarks>;
}

// Under the key `request`, numbers that JavaScript would round are kept exact.
const Body = z.object({ request: JsonObject });
const Model = z.object({ model: Name });
const BLANK = { role: "user", content: "" };
const MESSAGES_AT_ONCE = 2_000;

export async function readRequest(given: GatewayRequest, limits: Limits): Promise<ReadRequest> {
  const { format, turn, isStored } = given;
  if (isStored && turn.session === undefined) {
    throw defectAt("request-invalid", "/mullion-session", "Mullion-History: stored needs a Mullion-Session.");
  }
  const { request } = await parseRequestPaced(Body, { request: given.body }, limits);
  const { path, messages, systemMessages = 0, ...read } = WIRES[format].readRequest(new Field(request, ""));
  const { model } = await parseRequestPaced(Model, { model: given.model ?? read.model }, limits);
  checkLength(messages.length, "messages", path, limits);
  checkLength(read.tools.length + read.providerTools.length, "listLength", "/tools", limits);
  if (messages.length > MESSAGES_AT_ONCE) await letOthersRun();
  // System messages keep their places, so that the path of a fault is the client's own.
  const entries = messages.map(({ value }, index) => (index < systemMessages ? BLANK : value));
  const provider = providerFor(format);
  const conversation = (await paced(provider.readInSlices(entries, path, true))).slice(systemMessages);
  const mayMix = conversation.at(-2)?.role === "tool" && opensExchange(conversation.at(-1));
  return {
    ...read,
    format,
    turn,
    isStored,
    model,
    messages: conversation,
    saysBesideResults: mayMix && provider.readMessages(entries.slice(-1), path, true).length > 1,
    cacheMarks: cacheMarks(request),
  };
}

function checkLength(length: number, limit: keyof Limits, path: string, limits: Limits): void {
  if (length <= limits[limit]) return;
  throw tooLarge(limit, `The list passes the limit ${limit}, ${figure(limits[limit])}.`, path);
}
