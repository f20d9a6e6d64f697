import type { OutgoingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import type { FastifyPluginAsyncZod } from "@fastify/type-provider-zod";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Caller } from "../schemas/keys.js";
import type { Runtime } from "../src/runtime/runtime.js";
import type { Call } from "../src/runtime/access.js";
import type { LazyJson } from "../src/base/lazy-json.js";
import { Defect, type DefectName } from "../src/core/defect.js";
import type { HistoryForm } from "../src/request/known-history.js";
import type { ProblemDocument } from "./pipeline/problem.js";

/**
 * Who may call a route: anyone (`open`), a key of `any` role, or a key of the role named. An `admin` key may
 * call them all. A route that says nothing is for `admin` keys. `metrics` is closed to every key of one app.
 */
export type Access = "open" | "any" | "run" | "read" | "admin" | "metrics";

declare module "fastify" {
  interface FastifyContextConfig {
    access?: Access;
    /** The defects that are particular to this route. Those of every route need no mention. */
    defects?: readonly DefectName[];
    /** Whether it honours `Idempotency-Key`. */
    idempotent?: boolean;
    /** Whether an empty body means `{}`. */
    bodyOptional?: boolean;
    /** The handler checks the body, to refuse it with a defect of its own. `schema.body` only documents it. */
    checksOwnBody?: boolean;
    /** Takes a query that it does not declare. So does a hidden route, such as a page, unless this is false. */
    anyQuery?: boolean;
    /** Finds the caller's key where there is no bearer token. */
    keyOf?: (request: FastifyRequest) => string | undefined;
    /** What is sent in place of a problem document, for clients that expect another shape. */
    errorBody?: (problem: ProblemDocument, request: FastifyRequest) => object;
    /** For a route whose bodies repeat a conversation: lets what was sent before be recognised. */
    historyForm?: (request: FastifyRequest) => HistoryForm;
    /** A successful answer for the API reference. */
    exampleAnswer?: object;
    /** A request body for the API reference. */
    example?: object;
  }
  interface FastifySchema {
    operationId?: string;
    summary?: string;
    description?: string;
    tags?: readonly string[];
    /** The media type of the answer, where it is not JSON. */
    produces?: readonly string[];
    /** Leaves the route out of the API reference. */
    hide?: boolean;
  }
  interface FastifyRequest {
    /** Absent on an open route. */
    caller: Caller | undefined;
    /** The body met its schema as it was read. */
    bodyIsChecked: boolean;
  }
}

export interface RouteOptions {
  readonly runtime: Runtime;
}

export type Routes<Options = unknown> = FastifyPluginAsyncZod<RouteOptions & Options>;

/** What can go wrong in making any window, and in making a turn's first. */
export const WINDOW_DEFECTS = [
  "not-found",
  "render-failed",
  "window-overflow",
  "format-unsupported",
] as const;
export const OPENING_DEFECTS = [...WINDOW_DEFECTS, "ambient-invalid", "state-invalid"] as const;

/** The response schema of a 204. */
export const NoContent = z.undefined().describe("Done.");

export function callOf(request: FastifyRequest): Call {
  return {
    onlyApp: request.caller?.app,
    idempotencyKey: idempotencyKeyOf(request),
    traceparent: traceparentOf(request),
  };
}

const JSON_TYPE = "application/json; charset=utf-8";

/** Sends JSON text that is ready, without parsing it again. */
export function sendJson(reply: FastifyReply, json: string | Uint8Array | Readable, status = 200): void {
  void reply.code(status).header("content-type", JSON_TYPE).send(json);
}

/** Sends a window. A large one goes from the bytes that its pieces hold. */
export async function sendLazyJson(reply: FastifyReply, json: LazyJson, status = 200): Promise<void> {
  const parts = await json.toParts();
  if (parts.length === 1) return sendJson(reply, parts[0] as Uint8Array, status);
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const { raw } = reply.header("content-type", JSON_TYPE).header("content-length", length).hijack();
  raw.writeHead(status, reply.getHeaders() as OutgoingHttpHeaders).cork();
  for (const part of parts) raw.write(part);
  raw.end();
}

/** Sends JSON text as it is made. It settles once the answer has ended or broken off. */
export async function streamJson(reply: FastifyReply, parts: AsyncIterable<string | Buffer>): Promise<void> {
  // Once the answer has begun, an error reaches no handler but this.
  const stream = Readable.from(parts, { objectMode: false });
  sendJson(
    reply,
    stream.on("error", (error) => noteFailure(reply.request, error)),
  );
  await finished(reply.raw).catch(() => {});
}

/** Keeps a failure for the request's log line and the metrics. */
export function noteFailure({ tracked }: FastifyRequest, error: unknown): void {
  if (!tracked) return;
  if (!(error instanceof Defect)) [tracked.defect, tracked.error] = ["internal", error];
  else
    [tracked.defect, tracked.error] = [
      error.defect,
      error.defect === "store-unavailable" ? error.cause : undefined,
    ];
}

const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(-.*)?$/;

/** W3C Trace Context asks that a malformed header be ignored, and that later versions be read as 00. */
export function traceparentOf({ headers }: FastifyRequest): string | undefined {
  const match = typeof headers.traceparent === "string" && TRACEPARENT.exec(headers.traceparent);
  if (!match || (match[1] === "00" && match[2] !== undefined)) return undefined;
  return match[0].slice(0, 55);
}

function idempotencyKeyOf({ headers }: FastifyRequest): string | undefined {
  const key = headers["idempotency-key"];
  // An empty header is a variable that was never set. Taken as a key, it would join unrelated requests.
  return typeof key === "string" && key !== "" ? key : undefined;
}
