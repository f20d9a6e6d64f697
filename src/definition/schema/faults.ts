import { figure, pointer, type Issue } from "../../core/defect.js";
import type { JsonObject } from "../../core/json.js";
import type { Limits } from "../../core/limits.js";
import { isDeeperThan, objectIn, replaceExact } from "../values.js";
import { issuesFrom } from "./issues.js";
import { toRegExp } from "./patterns.js";
import { extentOf, isPointerRef, subschemasOf, targetOf } from "./subschemas.js";
import { dialectOf, metaErrors } from "./validator.js";

/** What is wrong with a schema, short of compiling it. Paths are relative to it. */
export function faultsOfSchema(given: JsonObject, limits: Limits): Issue[] {
  if (isDeeperThan(given, limits.nestingDepth)) return [tooDeep(limits)];
  const schema = replaceExact(given, JSON.parse) as JsonObject;
  const dialect = dialectOf(schema);
  if (!dialect) return [{ path: "/$schema", message: "Name JSON Schema 2020-12, 2019-09 or draft-07." }];
  const subschemas = subschemasOf(schema);
  if (subschemas.size > limits.schemaNodes) return [tooManyNodes(limits)];

  // A keyword with several allowed forms fails in each. The first error says enough.
  const broken = issuesFrom(metaErrors(schema, dialect)).reverse();
  const issues = [...new Map(broken.map((issue) => [issue.path, issue])).values()].reverse();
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

/** The same for a schema that values will be checked against, which follows its references. */
export function faultsOfExtent(schema: JsonObject, limits: Limits): Issue[] {
  return extentOf(schema).nodes > limits.schemaNodes ? [tooManyNodes(limits)] : [];
}

function faultsOfPattern(pattern: string, path: string): Issue[] {
  try {
    toRegExp(pattern);
    return [];
  } catch (error) {
    return [{ path, message: `${(error as Error).message}.` }];
  }
}

export function tooDeep({ nestingDepth }: Limits): Issue {
  return { path: "", message: `Is nested more than ${nestingDepth} deep (nestingDepth).` };
}

function tooManyNodes({ schemaNodes }: Limits): Issue {
  const message = `Has more than ${figure(schemaNodes)} subschemas, with its references followed (schemaNodes).`;
  return { path: "", message };
}
