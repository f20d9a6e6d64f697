import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest, HTTPMethods } from "fastify";
import { noteFailure } from "../route.js";
import { nearestNames } from "../../src/base/nearest.js";
import { Defect, figure } from "../../src/core/defect.js";
import { HttpDefect } from "../../src/request/http-defect.js";
import { notJsonType } from "../../src/request/read-body.js";
import { problem, PROBLEM_TYPE, type ProblemDocument, problemOf } from "./problem.js";

export const HEADER_BYTES = 32 * 1024;

/** Answers any error as a problem document. */
export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const defect = toDefect(error);
  const document = defect
    ? problemOf(defect)
    : problem(
        "internal",
        `The fault is the service's. Its log has more, under the request id ${request.id}.`,
      );
  noteFailure(request, defect ?? error);

  if (document.status === 401) reply.header("www-authenticate", "Bearer");
  if (document.status === 429 || document.status === 503) reply.header("retry-after", "1");
  const own = request.routeOptions.config?.errorBody?.(document, request);
  reply.code(document.status).type(`${own ? "application/json" : PROBLEM_TYPE}; charset=utf-8`);
  // Closing on a client that is still sending loses the answer, so the rest of its body is read and dropped.
  if (document.status === 503 && document.defect === "overloaded") reply.header("connection", "close");
  else if (reply.raw.shouldKeepAlive && reply.hasHeader("connection"))
    reply.header("connection", "keep-alive");
  const send = () => void reply.send(JSON.stringify(own ?? document));
  const closes = reply.raw.shouldKeepAlive === false && request.raw.complete === false;
  if (closes && !request.raw.destroyed) request.raw.once("end", send).resume();
  else send();
}

function toDefect(error: unknown): Defect | undefined {
  if (error instanceof Defect) return error;
  const { code, statusCode = 500, message = "" } = (error ?? {}) as Partial<FastifyError>;
  if (code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") return notJsonType();
  if (code === "FST_ERR_BAD_URL") {
    return new Defect("request-invalid", "The path is not valid. Percent-encode each name in it as UTF-8.");
  }
  if (statusCode < 400 || statusCode >= 500) return undefined;
  const defect = ({ 403: "forbidden", 404: "not-found" } as const)[statusCode] ?? "request-invalid";
  return new HttpDefect(statusCode, defect, message);
}

const METHODS: readonly HTTPMethods[] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

export function refuseUnknownRoutes(app: FastifyInstance): void {
  const paths = new Set<string>();
  app.addHook("onRoute", ({ url }) => void paths.add(url.replace(/:(\w+)/g, "{$1}")));

  app.setNotFoundHandler((request, reply) => {
    const path = request.url.split("?", 1)[0] ?? "";
    const allowed = METHODS.filter((method) => app.findRoute({ method, url: path }));
    if (allowed.length > 0 && !allowed.includes(request.method as HTTPMethods)) {
      reply.header("allow", allowed.join(", "));
      const detail = `This path takes ${allowed.join(", ")}, not ${request.method}.`;
      throw new HttpDefect(405, "request-invalid", detail);
    }
    const nearest = nearestNames(path, paths);
    const detail =
      `There is no route ${request.method} ${path.slice(0, 200)}. Nearest: ${nearest.join(", ")}. ` +
      "A slash inside a name is written %2F.";
    throw new Defect("not-found", detail, { nearest });
  });
}

/** Answers what Node refuses before there is a request. Gives what was answered, if anything could be. */
export function refuseConnection(error: { code?: string }, socket: Socket): ProblemDocument | undefined {
  const answering = (socket as { _httpMessage?: { headersSent: boolean } })._httpMessage?.headersSent;
  if (error.code === "ECONNRESET" || !socket.writable || answering) {
    socket.destroy();
    return undefined;
  }
  const document = problemOf(connectionDefect(error.code));
  const body = JSON.stringify(document);
  socket.write(
    `HTTP/1.1 ${document.status} ${STATUS_CODES[document.status]}\r\nContent-Type: ${PROBLEM_TYPE}\r\n` +
      `Content-Length: ${Buffer.byteLength(body)}\r\nConnection: close\r\n\r\n${body}`,
  );
  socket.destroySoon();
  return document;
}

function connectionDefect(code: string | undefined): Defect {
  if (code === "HPE_HEADER_OVERFLOW") {
    const detail = `The URL and headers pass the limit headerBytes, ${figure(HEADER_BYTES)}. Send less.`;
    return new HttpDefect(431, "too-large", detail, { limit: "headerBytes" });
  }
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") {
    const detail =
      "The request did not arrive within the limit transferMs. Send it faster, or raise the limit.";
    return new HttpDefect(408, "request-invalid", detail, { limit: "transferMs" });
  }
  return new Defect("request-invalid", "This is not valid HTTP/1.1. Percent-encode any spaces in the path.");
}
