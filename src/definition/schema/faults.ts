import { MissingRefError, type ValidateFunction } from "ajv";
import { figure, pointer, type Issue } from "../../core/defect.js";
import { jsonSize, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { OutOfTime, withinTime } from "../time-limit.js";
import { isDeeperThan, objectIn, replaceExact } from "../values.js";
import { issuesFrom } from "./issues.js";
import { toRegExp } from "./patterns.js";
import { extentOf, isPointerRef, subschemasOf, targetOf } from "./subschemas.js";
import { dialectOf, metaValidator } from "./validator.js";

// Ajv takes time that grows with the square of some lists. Up to this size it is never long, so an ordinary
// schema is accepted however slow the machine.
const SMALL_VALUES = 1_000;
const SMALL_CHARACTERS = 100_000;

/** How many times `templateMs` each stage of a larger one may take. Other requests wait for as long. */
const STAGE_TIME = 1.5;

/** What is wrong with a schema, with paths relative to it. */
export function faultsOfSchema(schema: JsonObject, limits: Limits): Issue[] {
  const dialect = dialectOf(schema);
  if (!dialect) return [{ path: "/$schema", message: "Name JSON Schema 2020-12, 2019-09 or draft-07." }];
  const meta = metaValidator(dialect);
  return faultsOfStage(schema, limits, () =>
    isDeeperThan(schema, limits.nestingDepth)
      ? [tooDeep(limits)]
      : faultsOfText(replaceExact(schema, JSON.parse) as JsonObject, meta, limits),
  );
}

/** What keeps a sound schema from being checked against. */
export function faultsOfExtent(schema: JsonObject, limits: Limits): Issue[] {
  return faultsOfStage(schema, limits, () =>
    extentOf(schema).nodes > limits.schemaNodes ? [tooManyNodes(limits)] : [],
  );
}

function isSmall(schema: JsonObject): boolean {
  return (
    jsonSize(schema, SMALL_VALUES, 0) <= SMALL_VALUES &&
    jsonSize(schema, SMALL_CHARACTERS) <= SMALL_CHARACTERS
  );
}

/** Runs one stage of the work on a schema. It may be stopped anywhere, so it must change nothing until it is done. */
export function faultsOfStage(schema: JsonObject, limits: Limits, stage: () => Issue[] | void): Issue[] {
  try {
    return (isSmall(schema) ? stage() : withinTime(STAGE_TIME * limits.templateMs, stage)) ?? [];
  } catch (error) {
    if (!(error instanceof OutOfTime)) return [faultFrom(error, schema)];
    const limit = `${figure(STAGE_TIME * limits.templateMs)} ms (${STAGE_TIME} times templateMs)`;
    return [{ path: "", message: `Could not be compiled in ${limit}. Make it smaller.` }];
  }
}

function faultsOfText(schema: JsonObject, meta: ValidateFunction, limits: Limits): Issue[] {
  const subschemas = subschemasOf(schema);
  if (subschemas.size > limits.schemaNodes) return [tooManyNodes(limits)];

  // A keyword with several allowed forms fails in each. The first error says enough.
  const broken = meta(schema) ? [] : issuesFrom(meta.errors ?? []);
  const issues = broken.filter(({ path }, at) => broken.findIndex((other) => other.path === path) === at);
  // An inner `$id` moves the place that pointers start from.
  const oneRoot = ![...subschemas.keys()].some((inner) => inner !== schema && "$id" in inner);
  for (const [inner, path] of subschemas) {
    if (oneRoot && isPointerRef(inner.$ref) && targetOf(inner, schema) === undefined) {
      issues.push({ path: `${path}/$ref`, message: `The schema holds nothing at ${inner.$ref}.` });
    }
    if (typeof inner.pattern === "string") issues.push(...faultsOfPattern(inner.pattern, `${path}/pattern`));
    for (const pattern of Object.keys(objectIn(inner.patternProperties))) {
      issues.push(...faultsOfPattern(pattern, path + pointer("patternProperties", pattern)));
    }
  }
  return issues;
}

function faultsOfPattern(pattern: string, path: string): Issue[] {
  try {
    toRegExp(pattern);
    return [];
  } catch (error) {
    return [{ path, message: `${(error as Error).message}.` }];
  }
}

function faultFrom(error: unknown, schema: JsonObject): Issue {
  if (error instanceof RangeError) return { path: "", message: "Is too large or too circular to compile." };
  if (!(error instanceof MissingRefError)) return { path: "", message: (error as Error).message };
  const [, path] = [...subschemasOf(schema)].find(([{ $ref }]) => $ref === error.missingRef) ?? [];
  const message = `The schema does not hold ${error.missingRef}, and nothing is fetched. Put it under $defs.`;
  return { path: path === undefined ? "" : `${path}/$ref`, message };
}

export function tooDeep({ nestingDepth }: Limits): Issue {
  return { path: "", message: `Is nested more than ${nestingDepth} deep (nestingDepth).` };
}

function tooManyNodes({ schemaNodes }: Limits): Issue {
  const message = `Has more than ${figure(schemaNodes)} subschemas, with its references followed (schemaNodes).`;
  return { path: "", message };
}
