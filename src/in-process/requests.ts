import type { z } from "zod";
import type { TurnRequest } from "../../schemas/turn.js";
import { Defect, defectFrom, pointer, type Issue } from "../core/defect.js";
import { isObject, parseExact, stringifyExact, type JsonObject } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import { describeSchema, type Schema } from "../definition/index.js";
import { parseRequest } from "../request/parse-request.js";

/** A turn's request, in which schemas may be zod. */
export interface TurnInput<Scope = JsonObject> extends Omit<TurnRequest, "scope" | "tools" | "deliverable"> {
  scope?: Scope;
  tools?: readonly (Omit<NonNullable<TurnRequest["tools"]>[number], "inputSchema"> & {
    inputSchema?: Schema;
  })[];
  deliverable?: { description: string; schema: Schema };
}

/** Reads a value as the server would have read it from a body, so that both ways give the same window. */
export function readRequest<S extends z.ZodType>(schema: S, value: unknown, limits: Limits): z.output<S> {
  let json: string | undefined;
  try {
    json = stringifyExact(value);
  } catch (error) {
    const detail = `The request must be JSON data: ${(error as Error).message}`;
    throw new Defect("request-invalid", detail, {}, { cause: error });
  }
  return parseRequest(schema, json === undefined ? undefined : parseExact(json), limits);
}

/** The request with a JSON Schema for each zod schema. What has the wrong shape is left for the check. */
export function withJsonSchemas(request: unknown): unknown {
  if (!isObject(request)) return request;
  const issues: Issue[] = [];
  const describe = (holder: unknown, key: string, path: string): unknown =>
    isObject(holder)
      ? { ...holder, [key]: describeSchema(holder[key], path + pointer(key), issues) }
      : holder;
  const { tools, deliverable } = request;
  const described = {
    ...request,
    tools: Array.isArray(tools)
      ? tools.map((tool, at) => describe(tool, "inputSchema", `/tools/${at}`))
      : tools,
    deliverable: describe(deliverable, "schema", "/deliverable"),
  };
  if (issues.length > 0) throw defectFrom("request-invalid", "The request is not valid.", issues);
  return described;
}
