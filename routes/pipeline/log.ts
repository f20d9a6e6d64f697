import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Level, Logger } from "pino";
import { traceparentOf } from "../route.js";
import type { TrackedRequest } from "./traffic.js";

/** How a request ended. The route is its pattern, since a URL holds the names of sessions and subjects. */
export interface Outcome {
  readonly method: string;
  readonly route: string;
  readonly status: number;
  readonly ms: number;
}

// What nginx logs for a client that left before its answer.
const CLIENT_GONE = 499;

export function outcomeOf({ request, reply, startedAt }: TrackedRequest): Outcome {
  const route = request.routeOptions.url;
  return {
    method: route === undefined ? "other" : request.method,
    route: route ?? "unmatched",
    status: reply.raw.headersSent ? reply.raw.statusCode : CLIENT_GONE,
    ms: performance.now() - startedAt,
  };
}

function levelOf({ defect }: TrackedRequest, { route, status }: Outcome): Level {
  // An answer that broke off has a status of success, so its defect counts too.
  if (status === 503 || defect === "store-unavailable") return "warn";
  if (status >= 500 || defect === "internal") return "error";
  return ["/healthz", "/readyz", "/metrics"].includes(route) ? "debug" : "info";
}

export function logRequest(log: Logger, tracked: TrackedRequest, outcome: Outcome): void {
  const { request, error } = tracked;
  const level = levelOf(tracked, outcome);
  if (!log.isLevelEnabled(level)) return;
  const line = {
    reqId: request.id,
    ...outcome,
    ms: Math.round(outcome.ms * 10) / 10,
    ...tracked.logged,
    keyId: request.caller?.keyId,
    traceparent: traceparentOf(request),
    defect: tracked.defect,
    error: error === undefined ? undefined : describeError(error),
  };
  log[level](line, "request");
}

const CAUSES_SHOWN = 3;

/** An error's kind and where it was thrown. Its message is left out: it may quote a prompt or a name. */
export function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = "", cause, code } = error as NodeJS.ErrnoException;
  const start = stack.indexOf(message);
  const frames = start < 0 ? [] : stack.slice(start + message.length).split("\n");
  return {
    type: name,
    code: /^\w{1,64}$/.test(code ?? "") ? code : undefined,
    stack: frames.filter((frame) => frame.startsWith("    at ")).map((frame) => frame.slice(7)),
    cause: cause === undefined || depth >= CAUSES_SHOWN ? undefined : describeError(cause, depth + 1),
  };
}

/** Takes the id that a gateway gave the request, or makes one. */
export function requestIds(): (request: IncomingMessage) => string {
  const server = randomBytes(4).toString("hex");
  let count = 0;
  return ({ headers }) => {
    const given = headers["x-request-id"];
    return typeof given === "string" && /^[\w.:=/+-]{1,128}$/.test(given) ? given : `${server}-${++count}`;
  };
}
