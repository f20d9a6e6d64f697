import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { parse } from "yaml";

/** The committed document, which is what clients are generated from. */
export const document = parse(readFileSync(new URL("../../openapi.yaml", import.meta.url), "utf8"));

export const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path,
    pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]*")}$`),
  })),
);

/** The ids of the operations that have answered with success in this process. */
export const exercised = new Set();

/** The document lets answers gain fields. Here, a field that it does not list is a fault. */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === "$ref") return value.split("/").at(-1);
    if (value?.nullable === true && !value.type)
      return { anyOf: [{ type: "null" }, { allOf: value.allOf ?? [{}] }] };
    return value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value;
  });
}

const ajv = addFormats(new Ajv({ allErrors: true, strictTypes: false, validateSchema: false }));
for (const [name, schema] of Object.entries(document.components.schemas)) ajv.addSchema(closed(schema), name);
const validators = new Map();

/** What is wrong with a value by one of the document's schemas, if anything. */
export function mismatch(schema, value) {
  const key = JSON.stringify(schema);
  if (!validators.has(key)) validators.set(key, ajv.compile(closed(schema)));
  const validate = validators.get(key);
  if (validate(value)) return undefined;
  return validate.errors
    .slice(0, 5)
    .map(({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`)
    .join("; ");
}

/** Throws where an answer is not as the document says. */
export function checkAnswer(method, url, answer) {
  const path = url.split("?")[0];
  if (path.startsWith("/studio") && typeOf(answer) === "text/html") return;
  if (path.startsWith("/gateway/") && answer.status >= 400 && answer.body?.error?.message) return;
  const operation = operations.find((known) => known.method === method && known.pattern.test(path));
  const fault = answer.status >= 400 ? faultInProblem(operation, answer) : faultInSuccess(operation, answer);
  if (!fault || method === "HEAD") return;
  throw new Error(
    `${method} ${path.slice(0, 200)} answered ${answer.status}, unlike openapi.yaml: ${fault}\n` +
      "If the route is right, run: node --import tsx scripts/openapi.ts",
  );
}

const typeOf = ({ headers }) => headers["content-type"]?.split(";")[0];

function faultInSuccess(operation, answer) {
  if (!operation) return undefined;
  const response = operation.responses[answer.status];
  if (!response) return "the status is not listed";
  exercised.add(operation.operationId);
  if (!response.content) return answer.text === "" ? undefined : "it should have no body";
  const content = response.content[typeOf(answer)];
  return content ? mismatch(content.schema, answer.body ?? answer.text) : `its type is ${typeOf(answer)}`;
}

// Any route may meet these, so an operation need not list them.
const GENERAL = new Set(["request-invalid", "forbidden", "too-large", "overloaded", "internal"]);

function faultInProblem(operation, answer) {
  if (typeOf(answer) !== "application/problem+json") return `its type is ${typeOf(answer)}`;
  const { defect, status } = answer.body ?? {};
  if (status !== answer.status) return `its body has the status ${status}`;
  if (operation && !GENERAL.has(defect) && !operation["x-defects"].includes(defect)) {
    return `the route's config.defects lacks ${defect}`;
  }
  return mismatch({ $ref: "#/components/schemas/Problem" }, answer.body);
}
