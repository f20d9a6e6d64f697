import type { Readable } from "node:stream";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Limits } from "../../src/core/limits.js";
import { readKnownHistory } from "../../src/request/known-history.js";
import { readBody } from "../../src/request/read-body.js";
import type { JsonLimits } from "../../src/request/read-json.js";
import type { Traffic } from "./traffic.js";

/** Reads every body as JSON. An empty one is left undefined. */
export function readBodies(app: FastifyInstance, limits: Limits & JsonLimits, traffic: Traffic): void {
  app.decorateRequest("bodyIsChecked", false);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", async (request: FastifyRequest, stream: Readable) => {
    if (request.is404) return undefined;
    const admit = (bytes: number) => traffic.receive(request, bytes);
    const shortcut = async (bytes: Buffer) => {
      const form = request.routeOptions.config.historyForm?.(request);
      const body = form && (await readKnownHistory(bytes, form, limits));
      request.bodyIsChecked = Boolean(body && form?.check);
      return body;
    };
    return readBody({ stream, headers: request.headers, admit, shortcut }, limits);
  });
}
