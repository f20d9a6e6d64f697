import type { z } from "zod";
import { checkInSlices } from "./check-shape.js";
import { MOST_ISSUES, pointerTo, type Rules, ShapeFindings, shorten } from "./shape/findings.js";
import { survey } from "./shape/survey.js";
import { Defect, defectFrom, figure, type Issue } from "../core/defect.js";
import { RawJson } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import { paced, runWhole, type Pausable } from "../base/pace.js";

/** The value as `schema` reads it, or a defect: `too-large` past a limit, else `request-invalid`. */
export function parseRequest<S extends z.ZodType>(
  schema: S,
  value: unknown,
  limits: Limits & Rules,
  lead?: string,
) {
  return runWhole(parse(schema, value, limits, lead));
}

/** `parseRequest`, pausing for other work where the value is large. */
export function parseRequestPaced<S extends z.ZodType>(schema: S, value: unknown, limits: Limits) {
  return paced(parse(schema, value, limits));
}

/** Whether a small value has none of the faults that zod cannot see. */
export function withinLimits(schema: z.ZodType, value: unknown, limits: Limits): boolean {
  const found = new ShapeFindings(limits);
  survey(schema, value, [], found);
  return found.faults.length === 0;
}

export function tooLarge(limit: string, message: string, path?: string): Defect {
  const issues = path === undefined ? undefined : [{ path, message }];
  const detail = `${path ? `${shorten(path)}: ` : ""}${message} Send less, or raise the limit.`;
  return new Defect("too-large", detail, { limit, issues });
}

export function tooDeep(limits: Pick<Limits, "nestingDepth">, path?: string): Defect {
  const message = `The JSON is nested deeper than the limit nestingDepth, ${figure(limits.nestingDepth)}.`;
  return tooLarge("nestingDepth", message, path);
}

function* parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  limits: Limits,
  lead = "The request is not valid.",
): Pausable<z.output<Schema>> {
  const inexact = yield* inspect(value, limits);
  if (inexact.length > 0) throw defectFrom("request-invalid", lead, inexact);

  const checked = yield* checkInSlices(schema, value, limits);
  if (checked.ok) return checked.value;
  const passed = checked.issues.find((issue) => issue.limit);
  if (passed?.limit) throw tooLarge(passed.limit, passed.message, passed.path);
  const stopped = checked.issues.length < MOST_ISSUES ? "" : ` Checking stopped at ${MOST_ISSUES} faults.`;
  throw defectFrom("request-invalid", lead + stopped, checked.issues);
}

// What these fields hold is passed on as text, so a number there need never be a JavaScript number.
// Each has the length of the shortest path that is inside the caller's own value.
const EXACT_FROM_DEPTH = new Map<unknown, number>([
  ["providerMessages", 4],
  ["providerHistory", 4],
  ["request", 2],
  ["definition", 2],
]);
const VALUES_A_SLICE = 4_096;

interface Level {
  readonly members: Readonly<Record<string | number, unknown>>;
  /** Absent for a list. */
  readonly keys?: readonly string[];
  readonly length: number;
  next: number;
}

/** Refuses deep nesting and lists the numbers that would be rounded. It runs first, so it cannot recurse. */
function* inspect(root: unknown, limits: Limits): Pausable<Issue[]> {
  const issues: Issue[] = [];
  const levels: Level[] = [];
  const path = () => levels.map(({ keys, next }) => keys?.[next - 1] ?? next - 1);
  let value = root;
  for (let seen = 1; issues.length < MOST_ISSUES; seen++) {
    if (value instanceof RawJson) {
      const field = levels[0]?.keys?.[levels[0].next - 1];
      const kept = levels.length >= (EXACT_FROM_DEPTH.get(field) ?? Infinity);
      if (!kept) issues.push({ path: pointerTo(path()), message: wouldBeRounded(value) });
    } else if (typeof value === "object" && value !== null && isData(value)) {
      if (levels.length >= limits.nestingDepth) throw tooDeep(limits, pointerTo(path()));
      const keys = Array.isArray(value) ? undefined : Object.keys(value);
      const { length } = keys ?? (value as unknown[]);
      levels.push({ members: value as Level["members"], keys, length, next: 0 });
    }

    let level = levels.at(-1);
    while (level && level.next === level.length) level = levels[--levels.length - 1];
    if (!level) break;
    value = level.members[level.keys?.[level.next] ?? level.next];
    level.next++;
    if (seen % VALUES_A_SLICE === 0) yield;
  }
  return issues;
}

// In process, a request may hold a zod schema where JSON would hold a JSON Schema.
function isData(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Array.isArray(value);
}

function wouldBeRounded({ json }: RawJson): string {
  return `The number ${shorten(json, 40)} cannot be held exactly. Send it as a string.`;
}
