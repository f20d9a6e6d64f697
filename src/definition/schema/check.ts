import { hash } from "node:crypto";
import { Cache } from "../../base/cache.js";
import type { Pausable } from "../../base/pace.js";
import { defectFrom, figure, type Issue } from "../../core/defect.js";
import type { Check, Checked } from "../../core/definition.js";
import { jsonSize, isObject, RawJson, stringifyExact, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { OutOfTime } from "../time-limit.js";
import { isDeeperThan, objectIn } from "../values.js";
import { faultsOfExtent, faultsOfSchema, faultsOfStage, tooDeep } from "./faults.js";
import { issuesFrom } from "./issues.js";
import { Patterns } from "./patterns.js";
import { extentOf, subschemasOf } from "./subschemas.js";
import { compileValidator } from "./validator.js";

/** About what a compiled schema holds on to: an Ajv, and code far longer than the schema's text. */
export function bytesOfCheck(schemaLength: number): number {
  return 30_000 + 60 * schemaLength;
}

const checks = new Cache<Check>({ maxBytes: 32 * 1024 * 1024 });

/** Compiles a JSON Schema. A bad one throws `request-invalid`, with issues relative to the schema. */
export function* compileSchema(schema: JsonObject, limits: Limits): Pausable<Check> {
  const refuseAny = (issues: readonly Issue[]): void => {
    if (issues.length > 0) throw defectFrom("request-invalid", "The schema is not valid.", issues);
  };
  refuseAny(isDeeperThan(schema, limits.nestingDepth) ? [tooDeep(limits)] : []);
  const json = stringifyExact(schema);
  const key = keyOf(json, limits);
  const cached = checks.get(key);
  if (cached) return cached;

  let compiled: Compiled | undefined;
  for (const stage of [
    () => faultsOfSchema(schema, limits),
    () => faultsOfExtent(schema, limits),
    () => faultsOfStage(schema, limits, () => void (compiled = checkAgainst(json, limits))),
    () => faultsOfStage(schema, limits, () => compiled?.warmUp()),
  ]) {
    yield;
    refuseAny(stage());
  }
  const { check } = compiled as Compiled;
  checks.set(key, check, bytesOfCheck(json.length));
  return check;
}

/** Compiles a schema that was accepted once, whatever the limits on schemas are now. */
export function acceptedSchema(schema: JsonObject, limits: Limits): Check {
  const json = stringifyExact(schema);
  const cached = checks.get(keyOf(json, limits));
  if (cached) return cached;
  const { check, warmUp } = checkAgainst(json, limits);
  warmUp();
  return check;
}

function keyOf(json: string, { nestingDepth, schemaNodes, templateMs }: Limits): string {
  return `${hash("sha256", json)} ${nestingDepth} ${schemaNodes} ${templateMs}`;
}

/** Subschemas times the weight of the value, up to which a check needs no watchdog. */
const SMALL_CHECK = 20_000;
const PLAIN_FORMATS = new Set<unknown>([undefined, "date", "time", "date-time", "uuid", "int32", "int64"]);

interface Compiled {
  readonly check: Check;
  /** V8 compiles a function when it is first called, which no turn's time should go to. */
  warmUp(): void;
}

function checkAgainst(json: string, limits: Limits): Compiled {
  const schema = JSON.parse(json) as JsonObject;
  const { nodes, finite } = extentOf(schema);
  const patterns = new Patterns();
  const validate = compileValidator(schema, patterns);
  const plain = [...subschemasOf(schema).keys()].every(({ format }) => PLAIN_FORMATS.has(format));
  const smallWeight = finite && plain && !patterns.any ? SMALL_CHECK / (nodes + 4) : 0;

  const check: Check = (value) => {
    const run = (): Checked => {
      if (isDeeperThan(value, limits.nestingDepth)) return { issues: [tooDeep(limits)] };
      const copy = copyToCheck(value);
      return validate(copy)
        ? { value: withExactNumbers(copy, value) }
        : { issues: issuesFrom(validate.errors ?? []) };
    };
    try {
      if (jsonSize(value, smallWeight) <= smallWeight) return run();
      return patterns.within(limits.templateMs, run);
    } catch (error) {
      return { issues: [{ path: "", message: whyUnchecked(error, limits) }] };
    } finally {
      // The errors hold parts of the value.
      validate.errors = null;
    }
  };
  return { check, warmUp: () => void (finite && validate(undefined)) };
}

function whyUnchecked(error: unknown, { templateMs }: Limits): string {
  if (error instanceof RangeError) return "Cannot be checked: the schema refers to itself without end.";
  if (!(error instanceof OutOfTime)) throw error;
  return `Could not be checked in ${figure(templateMs)} ms (templateMs). Send less, or simplify the schema's patterns and references.`;
}

// With no prototype, a field named `constructor` is absent until it is given, and so takes its default.
function copyToCheck(value: unknown): unknown {
  if (value instanceof RawJson) return JSON.parse(value.json);
  if (Array.isArray(value)) return value.map(copyToCheck);
  if (!isObject(value)) return value;
  const copy = Object.create(null) as Record<string, unknown>;
  for (const key of Object.keys(value)) if (value[key] !== undefined) copy[key] = copyToCheck(value[key]);
  return copy;
}

function withExactNumbers(checked: unknown, given: unknown): unknown {
  if (given instanceof RawJson) return given;
  if (Array.isArray(checked)) {
    return checked.map((item, at) => withExactNumbers(item, (given as unknown[] | undefined)?.[at]));
  }
  if (!isObject(checked)) return checked;
  const members = Object.keys(checked).map((key) => [
    key,
    withExactNumbers(checked[key], objectIn(given)[key]),
  ]);
  return Object.fromEntries(members);
}
