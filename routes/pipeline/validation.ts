import type { FastifyInstance } from "fastify";
import type { z } from "zod";
import { parseRequest, parseRequestSliced } from "../../src/request/parse-request.js";
import type { Limits } from "../../src/core/limits.js";
import { Defect } from "../../src/core/defect.js";
import { stringifyExact } from "../../src/base/json.js";

/** Checks each part of a request against its route's zod schema. */
export function validateRequests(app: FastifyInstance, limits: Limits): void {
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => {
    // A validator cannot both pause and replace the value, so the hook below does the body.
    if (httpPart === "body") return () => true;
    const lead = `The ${httpPart === "params" ? "path" : "query"} is not valid.`;
    return (value: unknown) => ({
      value: parseRequest(schema, value, limits, { defect: "request-invalid", lead }),
    });
  });

  app.addHook("onRoute", (route) => {
    if (!route.schema?.body) return;
    const schema = route.config?.checksOwnBody ? undefined : (route.schema.body as z.ZodType);
    const empty = route.config?.bodyOptional ? () => ({}) : refuseEmpty;
    route.preHandler = [
      (request, _reply, done) => {
        const accept = (checked: unknown) => {
          request.body = checked;
          done();
        };
        const body = request.body === undefined ? empty() : request.body;
        const parsed = schema ? parseRequestSliced(schema, body, limits) : body;
        if (parsed instanceof Promise) parsed.then(accept, done);
        else accept(parsed);
      },
      ...[route.preHandler ?? []].flat(),
    ];
  });

  // Response schemas give handlers their types and clients their document. The tests hold replies to them.
  app.setSerializerCompiler(() => stringifyExact);
}

// Taken as `{}`, a file that failed to load would release an empty definition.
function refuseEmpty(): never {
  throw new Defect("request-invalid", "The request has no body. Send a JSON object.");
}
