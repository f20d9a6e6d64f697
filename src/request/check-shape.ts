import type { z } from "zod";
import { type Pausable, runWhole } from "../base/pace.js";
import { type Bounds, type Fault, Findings, type Path } from "./shape/findings.js";
import { explain } from "./shape/messages.js";
import { containerOf, memberSchema, shellOf } from "./shape/structure.js";
import { survey, surveyLevel } from "./shape/survey.js";

export type { Bounds, Fault };

export type Checked<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly issues: readonly Fault[] };

/**
 * Checks a value against a schema of the contract. `null` for an optional field means absent, an unknown
 * key is answered with the nearest known one, and the issues are bounded. The value is not changed.
 */
export function checkShape<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  bounds?: Bounds,
): Checked<z.output<Schema>> {
  return runWhole(checkInSlices(schema, value, bounds));
}

export function* checkInSlices<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  bounds?: Bounds,
): Pausable<Checked<z.output<Schema>>> {
  const findings = new Findings(bounds);
  const parsed = isLarge(value)
    ? yield* checkByMember(schema, value, [], findings)
    : checkAtOnce(schema, value, [], findings);
  return findings.issues.length === 0
    ? { ok: true, value: parsed as z.output<Schema> }
    : { ok: false, issues: findings.issues };
}

function checkAtOnce(schema: z.ZodType, value: unknown, path: Path, findings: Findings): unknown {
  const surveyed = survey(schema, value, path, findings);
  return findings.full ? undefined : runZod(schema, surveyed, path, findings);
}

function runZod(schema: z.ZodType, value: unknown, path: Path, findings: Findings): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // Asking zod for the input slows every parse, so it is asked only once a parse has failed.
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  for (const issue of issues) explain(issue, path, findings);
  return undefined;
}

// Zod neither pauses nor stops at a number of faults, so it is never given more than this many values.
const VALUES_AT_ONCE = 2_000;

function* checkByMember(
  schema: z.ZodType,
  value: unknown,
  path: Path,
  findings: Findings,
): Pausable<unknown> {
  const container = containerOf(schema, value);
  if (!container || container.piped) return checkAtOnce(schema, value, path, findings);

  const level = surveyLevel(container, value as object, path, findings) as Record<string | number, unknown>;
  const parsed = (container.kind === "list" ? [] : {}) as Record<string | number, unknown>;
  const keys = Array.isArray(level)
    ? level.keys()
    : Object.keys(container.kind === "fields" ? { ...container.shape, ...level } : level);
  for (const key of keys) {
    if (findings.full) return undefined;
    const member = memberSchema(container, key);
    if (!member) continue;
    const item = Object.hasOwn(level, key) ? level[key] : undefined;
    const checked = isLarge(item)
      ? yield* checkByMember(member, item, [...path, key], findings)
      : checkAtOnce(member, item, [...path, key], findings);
    if (checked !== undefined) parsed[key] = checked;
    yield;
  }
  return findings.issues.length > 0 ? undefined : runZod(shellOf(container), parsed, path, findings);
}

function isLarge(value: unknown): boolean {
  let left = VALUES_AT_ONCE;
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) continue;
    const members: unknown[] = Array.isArray(next) ? next : Object.values(next);
    left -= members.length;
    if (left < 0) return true;
    for (const member of members) if (typeof member === "object") pending.push(member);
  }
  return false;
}
