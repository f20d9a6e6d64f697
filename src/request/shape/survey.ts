import type { z } from "zod";
import type { Findings, Path } from "./findings.js";
import { unknownKey } from "./messages.js";
import { type Container, containerOf, memberSchema, structureOf } from "./structure.js";

type Members = Record<string | number, unknown>;

/**
 * Does what zod cannot, ahead of it: applies the bounds, names unknown keys, and takes out the nulls that
 * stand for absent fields. Only the containers that change are copied.
 */
export function survey(schema: z.ZodType, value: unknown, path: Path, findings: Findings): unknown {
  if (typeof value === "string") surveyName(schema, value, path, findings);
  const container = containerOf(schema, value);
  if (!container) return value;

  let level = surveyLevel(container, value as object, path, findings) as Members;
  for (const key of Array.isArray(level) ? level.keys() : Object.keys(level)) {
    if (findings.full) break;
    const [member, item] = [memberSchema(container, key), level[key]];
    if (!member || (typeof item !== "object" && !structureOf(member).name)) continue;
    const surveyed = survey(member, item, [...path, key], findings);
    if (surveyed === item) continue;
    if (level === value) level = (Array.isArray(level) ? [...level] : { ...level }) as Members;
    level[key] = surveyed;
  }
  return level;
}

/** The same for one container, without its members. */
export function surveyLevel(container: Container, value: object, path: Path, findings: Findings): object {
  if (container.kind === "list") {
    surveyLength((value as unknown[]).length, path, findings);
    return value;
  }
  const keys = Object.keys(value);
  if (container.kind === "map") surveyLength(keys.length, path, findings);

  let kept = value as Members;
  for (const key of keys) {
    if (findings.full) break;
    if (container.kind === "map") surveyName(container.key, key, [...path, key], findings);
    if (keeps(container, key, kept[key], path, findings)) continue;
    if (keys.length > MOST_KEYS_COPIED && findings.issues.length > 0) continue;
    if (kept === value) kept = { ...value };
    delete kept[key];
  }
  return kept;
}

// An object with more keys than this is refused whatever they hold, and copying it would be slow.
const MOST_KEYS_COPIED = 10_000;

function keeps(container: Container, key: string, item: unknown, path: Path, findings: Findings): boolean {
  const member = memberSchema(container, key);
  if (!member) {
    if (container.kind === "fields" && container.strict && item !== undefined) {
      findings.add([...path, key], unknownKey(key, Object.keys(container.shape)));
    }
    return false;
  }
  // Zod would leave this key out of its copy and say nothing.
  if (key === "__proto__") {
    findings.add([...path, key], 'The name "__proto__" is reserved. Choose another.');
    return false;
  }
  if (item !== null || container.kind !== "fields") return true;
  const { optional, nullable } = structureOf(member);
  return !optional || nullable === true;
}

function surveyLength(length: number, path: Path, findings: Findings): void {
  const field = path.at(-1);
  const limit = field === "messages" || field === "history" ? "messages" : "listLength";
  const most = findings.bounds?.[limit] ?? Infinity;
  if (length > most) findings.add(path, `It has ${over(length, "entries", limit, most)}`, limit);
}

function surveyName(schema: z.ZodType, name: string, path: Path, findings: Findings): void {
  const most = findings.bounds?.nameLength ?? Infinity;
  if (name.length <= most || !structureOf(schema).name) return;
  findings.add(path, `The name has ${over(name.length, "characters", "nameLength", most)}`, "nameLength");
}

function over(size: number, unit: string, limit: string, most: number): string {
  return `${size.toLocaleString("en-US")} ${unit}, but the limit ${limit} is ${most.toLocaleString("en-US")}.`;
}
