import { z } from "zod";
import { figure } from "../../core/defect.js";
import type { Path, ShapeFindings } from "./findings.js";
import { type Container, containerOf, memberSchema, structureOf } from "./structure.js";
import { unknownKey } from "./wording.js";

export type Members = Record<string | number, unknown>;

/**
 * Does what zod cannot, ahead of it: applies the limits, names unknown keys, and takes out the nulls that
 * stand for absent fields. Only the containers that change are copied.
 */
export function survey(schema: z.core.$ZodType, value: unknown, path: Path, found: ShapeFindings): unknown {
  if (typeof value === "string") surveyName(schema, value, path, found);
  const container = containerOf(schema, value);
  if (!container) return value;

  let level = surveyLevel(container, value as Members, path, found);
  for (const key of Array.isArray(level) ? level.keys() : Object.keys(level)) {
    if (found.full) break;
    const [member, item] = [memberSchema(container, key), level[key]];
    if (!member || (typeof item !== "object" && !structureOf(member).name)) continue;
    const surveyed = survey(member, item, [...path, key], found);
    if (surveyed === item) continue;
    if (level === value) level = (Array.isArray(level) ? [...level] : { ...level }) as Members;
    level[key] = surveyed;
  }
  return level;
}

// An object with more keys than this is refused whatever they hold, and copying it would be slow.
const MOST_KEYS_COPIED = 10_000;

/** The same for one container, without its members. */
export function surveyLevel(container: Container, value: Members, path: Path, found: ShapeFindings): Members {
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  if (container.type !== "object") surveyLength((Array.isArray(value) ? value : keys).length, path, found);

  let kept = value;
  for (const key of keys) {
    if (found.full) break;
    if (container.type === "record") surveyName(container.keyType, key, [...path, key], found);
    if (keeps(container, key, value[key], path, found)) continue;
    if (keys.length > MOST_KEYS_COPIED && found.faults.length > 0) continue;
    if (kept === value) kept = { ...value };
    delete kept[key];
  }
  return kept;
}

function keeps(container: Container, key: string, item: unknown, path: Path, found: ShapeFindings): boolean {
  const [{ def }, member] = [container, memberSchema(container, key)];
  if (!member) {
    if (def.type === "object" && def.catchall instanceof z.ZodNever && item !== undefined)
      found.add([...path, key], unknownKey(key, Object.keys(def.shape), found.rules.bodyFields));
    return false;
  }
  // Zod would leave this key out of its copy and say nothing.
  if (key === "__proto__") {
    found.add([...path, key], 'The name "__proto__" is reserved. Choose another.');
    return false;
  }
  if (item !== null || def.type !== "object") return true;
  const { optional, nullable } = structureOf(member);
  return !optional || nullable === true;
}

function surveyLength(length: number, path: Path, found: ShapeFindings): void {
  const field = path.at(-1);
  const limit = field === "messages" || field === "history" ? "messages" : "listLength";
  const most = found.rules[limit] ?? Infinity;
  if (length > most) found.add(path, `It has ${figure(length)} entries, ${but(limit, most)}`, limit);
}

function surveyName(schema: z.core.$ZodType, { length }: string, path: Path, found: ShapeFindings): void {
  const most = found.rules.nameLength ?? Infinity;
  if (length > most && structureOf(schema).name)
    found.add(path, `The name has ${figure(length)} characters, ${but("nameLength", most)}`, "nameLength");
}

const but = (limit: string, most: number) => `but the limit ${limit} is ${figure(most)}.`;
