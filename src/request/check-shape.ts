import { z } from "zod";
import { jsonSize } from "../base/json.js";
import { type Pausable, runWhole } from "../base/pace.js";
import type { Issue } from "../core/defect.js";
import { type Path, type Rules, ShapeFindings } from "./shape/findings.js";
import { compiled, containerOf, memberSchema, shellOf, structureOf } from "./shape/structure.js";
import { type Members, survey, surveyLevel } from "./shape/survey.js";
import { wording } from "./shape/wording.js";

export type Checked<Value> =
  | { readonly ok: true; readonly value: Value }
  | { readonly ok: false; readonly issues: readonly (Issue & { readonly limit?: string })[] };

/**
 * Checks a value against a schema of the contract. `null` for an optional field means absent, an unknown
 * key is answered with the nearest known one, and the issues are bounded. The value is not changed.
 */
export function checkShape<S extends z.ZodType>(schema: S, value: unknown, rules?: Rules) {
  return runWhole(checkInSlices(schema, value, rules));
}

export function* checkInSlices<S extends z.ZodType>(
  schema: S,
  value: unknown,
  rules?: Rules,
): Pausable<Checked<z.output<S>>> {
  const found = new ShapeFindings(rules);
  const parsed = yield* check(schema, value, [], found);
  const issues = found.faults.map(({ at, message, code }) => ({
    path: at,
    message,
    ...(code && { limit: code }),
  }));
  return issues.length === 0 ? { ok: true, value: parsed as z.output<S> } : { ok: false, issues };
}

// Zod neither pauses nor stops at a number of faults, so it is never given more than this many values.
const VALUES_AT_ONCE = 2_000;

function* check(
  schema: z.core.$ZodType,
  value: unknown,
  path: Path,
  found: ShapeFindings,
): Pausable<unknown> {
  const container = containerOf(schema, value);
  if (!container || structureOf(schema).piped || jsonSize(value, VALUES_AT_ONCE, 0) <= VALUES_AT_ONCE)
    return runZod(compiled(schema), survey(schema, value, path, found), path, found);

  const level = surveyLevel(container, value as Members, path, found);
  const parsed = (Array.isArray(level) ? [] : {}) as Members;
  const fields = container.type === "object" ? { ...container.shape, ...level } : level;
  for (const key of Array.isArray(level) ? level.keys() : Object.keys(fields)) {
    if (found.full) return undefined;
    const [member, item] = [memberSchema(container, key), Object.hasOwn(level, key) ? level[key] : undefined];
    const checked = member && (yield* check(member, item, [...path, key], found));
    if (checked !== undefined) parsed[key] = checked;
    yield;
  }
  return found.faults.length > 0 ? undefined : runZod(shellOf(container), parsed, path, found);
}

function runZod(schema: z.core.$ZodType, value: unknown, path: Path, found: ShapeFindings): unknown {
  if (found.full) return undefined;
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  // Options slow every parse, so they are given only once a parse has failed.
  for (const issue of z.safeParse(schema, value, { error: wording }).error?.issues ?? [])
    found.add([...path, ...issue.path], issue.message);
  return undefined;
}
