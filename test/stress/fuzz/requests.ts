import { document, operations } from "../../support/contract.ts";
import { listOf } from "../rig/random.ts";
import { anyJson, anyObject, awkwardText, damaged, mutated } from "./awkward.ts";
import { LIKELY, SHARES, soundDefinition, textOf } from "./likely.ts";

const WEIGHTS = {
  openTurn: 24,
  stepTurn: 20,
  requestSummary: 2,
  putSummary: 2,
  getResult: 2,
  finishTurn: 8,
  appendMessages: 4,
  addMemory: 3,
  putApp: 2,
};
// The gateway needs an upstream, and has a fuzz of its own.
const OWN = operations.filter(({ path }) => !path.startsWith("/gateway/"));
const WEIGHTED = OWN.flatMap((operation) => Array(WEIGHTS[operation.operationId] ?? 1).fill(operation));
const USUAL_SHARE = 0.15;

/** Windows print the time, so two servers agree only if they are told it. */
const NOW = "2026-03-01T12:00:00Z";

function valueOf(random, world, schema, name) {
  if (Object.hasOwn(LIKELY, name) && random.chance(world.likeliness)) return LIKELY[name](random, world);
  const next = (inner, key = "") => valueOf(random, world, inner, key);
  if (schema.$ref) return next(document.components.schemas[schema.$ref.split("/").at(-1)]);
  if (schema.allOf) return next(schema.allOf[0]);
  if (schema.enum) return random.pick(schema.enum);
  if (schema.type === "string") return random.chance(world.likeliness) ? textOf(random) : awkwardText(random);
  if (schema.type === "integer")
    return random.pick([0, 1, 2, 4, 50, 400, 9000, 2 ** 31, Number.MAX_SAFE_INTEGER]);
  if (schema.type === "number") return random.pick([0.25, 1, 4]);
  if (schema.type === "boolean") return random.chance(0.5);
  if (schema.items) return listOf(random.below(4), () => next(schema.items));
  if (schema.properties) {
    const isSent = (key) => schema.required?.includes(key) || random.chance(SHARES[key] ?? USUAL_SHARE);
    const fields = Object.entries(schema.properties).filter(([key]) => isSent(key));
    return Object.fromEntries(fields.map(([key, field]) => [key, next(field, key)]));
  }
  const member = schema.additionalProperties;
  if (!member) return anyJson(random);
  if (member === true) return anyObject(random);
  return Object.fromEntries(listOf(random.below(3), () => [awkwardText(random), next(member)]));
}

function urlOf(random, world, { path, parameters = [] }) {
  const encode = (value) => encodeURIComponent(String(value).toWellFormed().slice(0, 600).toWellFormed());
  const textFor = ({ name, schema }) => {
    const value = valueOf(random, world, schema, name);
    return String(value).startsWith("@") ? value : encode(value);
  };
  const isSent = ({ name, required }) => required || random.chance(SHARES[name] ?? USUAL_SHARE);
  const query = parameters.filter((parameter) => parameter.in === "query" && isSent(parameter));
  const filled = path.replace(/\{(\w+)\}/g, (_, name) =>
    textFor(parameters.find((each) => each.name === name)),
  );
  return `${filled}?${query.map((parameter) => `${parameter.name}=${textFor(parameter)}`).join("&")}`;
}

function bodyOf(random, world, { operationId, requestBody }) {
  if (!requestBody) return undefined;
  const isSound = operationId === "putApp" && random.chance(0.6);
  let body = isSound
    ? soundDefinition(random)
    : valueOf(random, world, requestBody.content["application/json"].schema, "");
  if (isSound || random.chance(0.2)) body = mutated(random, body);
  if (operationId === "openTurn" && body instanceof Object) body.now ??= NOW;
  const json = JSON.stringify(body ?? null);
  return random.chance(0.03) ? damaged(random, json) : json;
}

/** A request to any route, made from its schema in `openapi.yaml`. Most are valid, and some are far from it. */
export function nextRequest(random, known) {
  const operation = random.pick(WEIGHTED);
  const likeliness = random.pick([1, 1, 1, 0.9, 0.9, 0.5]);
  const world = { ...known, likeliness, path: operation.path, place: random.pick(known.places) };
  return {
    operation: operation.operationId,
    method: operation.method,
    url: urlOf(random, { ...world, inUrl: true }, operation),
    body: bodyOf(random, world, operation),
    headers: random.chance(0.2) ? { "idempotency-key": `key-${random.below(1e6)}` } : {},
  };
}
