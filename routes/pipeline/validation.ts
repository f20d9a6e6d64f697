import { validatorCompiler } from "@fastify/type-provider-zod";
import type { FastifyInstance, FastifyRequest, FastifySchemaCompiler } from "fastify";
import { z } from "zod";
import { stringifyExact } from "../../src/base/json.js";
import { Defect } from "../../src/core/defect.js";
import type { Limits } from "../../src/core/limits.js";
import { parseRequest, parseRequestPaced, withinLimits } from "../../src/request/parse-request.js";

const NoQuery = z.strictObject({});

/** Checks each part of a request against its route's schema. A route that declares no query takes none. */
export function validateRequests(app: FastifyInstance, limits: Limits): void {
  app.addHook("onRoute", (route) => {
    const { schema = {}, config = {} } = route;
    const body = schema.body instanceof z.ZodType ? schema.body : undefined;
    if (!(config.anyQuery ?? schema.hide)) route.schema = { querystring: NoQuery, ...schema };
    route.validatorCompiler = compilerFor(limits, body instanceof z.ZodObject ? Object.keys(body.shape) : []);
    if (!body) return;

    const checkBody = async (request: FastifyRequest) => {
      if (request.bodyIsChecked) return;
      // Taken as `{}`, a file that failed to load would release an empty definition.
      if (request.body === undefined && !config.bodyOptional)
        throw new Defect("request-invalid", "The request has no body. Send a JSON object.");
      const sent = request.body === undefined ? {} : request.body;
      request.body = config.checksOwnBody ? sent : await parseRequestPaced(body, sent, limits);
    };
    route.preHandler = [checkBody, ...[route.preHandler ?? []].flat()];
  });

  // Response schemas give handlers their types and clients their document. The tests hold replies to them.
  app.setSerializerCompiler(() => stringifyExact);
}

function compilerFor(limits: Limits, bodyFields: readonly string[]): FastifySchemaCompiler<unknown> {
  return ({ schema, ...part }) => {
    // A validator cannot both pause and replace the value, so a hook checks the body.
    if (part.httpPart === "body" || !(schema instanceof z.ZodType)) return () => true;
    const decode = validatorCompiler({ schema, ...part });
    const lead = `The ${part.httpPart === "params" ? "path" : "query"} is not valid.`;
    return (value: unknown) => {
      const decoded = withinLimits(schema, value, limits) && decode(value);
      if (typeof decoded === "object" && "value" in decoded) return decoded;
      // The provider's errors leave out what was sent, so a refused part is read again for the reason.
      return { value: parseRequest(schema, value, { ...limits, bodyFields }, lead) };
    };
  };
}
