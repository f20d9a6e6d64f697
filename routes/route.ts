import type { FastifyPluginAsyncZod } from "@fastify/type-provider-zod";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Caller } from "../schemas/keys.js";
import type { Runtime } from "../src/runtime/runtime.js";
import type { Call } from "../src/runtime/access.js";
import { Defect, type DefectName } from "../src/core/defect.js";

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
    /** A successful answer for the API reference. */
    exampleAnswer?: unknown;
    /** A request body for the API reference. */
    example?: unknown;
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
  }
}

export interface RouteOptions {
  readonly runtime: Runtime;
}

export type Routes<Options extends RouteOptions = RouteOptions> = FastifyPluginAsyncZod<Options>;

/** The response schema of a 204. */
export const NoContent = z.undefined().describe("Done.");

export function callOf(request: FastifyRequest): Call {
  return {
    onlyApp: request.caller?.app,
    idempotencyKey: idempotencyKeyOf(request),
    traceparent: traceparentOf(request),
  };
}

/**
 * The app that a body or a query names, or else the key's own. Another app is refused in the same words
 * whether or not it exists. An `:app` in the path has been through this already.
 */
export function ownApp(request: FastifyRequest, app: string | undefined): string | undefined {
  const own = request.caller?.app;
  if (own === undefined || app === undefined || app === own) return app ?? own;
  throw new Defect("forbidden", `This key is for the app ${JSON.stringify(own)} only.`);
}

/** Sends JSON text that is ready, without parsing it again. */
export function sendJson(reply: FastifyReply, json: string | Buffer, status = 200): void {
  void reply.code(status).header("content-type", "application/json; charset=utf-8").send(json);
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
