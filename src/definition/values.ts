import { isObject, RawJson, stringifyExact, type JsonObject } from "../base/json.js";

/**
 * About the length of a value as JSON or, with `perCharacter` 0, the number of values in it. Counting stops
 * once it has passed `most`.
 */
export function weigh(value: unknown, most: number, perCharacter = 1): number {
  let weight = 1;
  const pending = [value];
  while (pending.length > 0 && weight <= most) {
    const next = pending.pop();
    if (typeof next === "string") weight += next.length * perCharacter;
    else if (Array.isArray(next)) {
      weight += next.length;
      if (weight <= most) for (const item of next) pending.push(item);
    } else if (isObject(next)) {
      for (const key of Object.keys(next)) {
        weight += 1 + key.length * perCharacter;
        if (weight > most) break;
        pending.push(next[key]);
      }
    }
  }
  return weight;
}

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null || value instanceof RawJson) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1));
}

/** JSON text that is the same for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item ?? null)).join(",")}]`;
  if (!isObject(value)) return stringifyExact(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${members.join(",")}}`;
}

/** A copy in which each exact number is what `replace` makes of its digits. */
export function replaceExact(value: unknown, replace: (json: string) => unknown): unknown {
  if (value instanceof RawJson) return replace(value.json);
  if (Array.isArray(value)) return value.map((item) => replaceExact(item, replace));
  return isPlain(value) ? mapMembers(value, (member) => replaceExact(member, replace)) : value;
}

/** False for an instance of a class, such as a date that a zod schema made. */
export function isPlain(value: unknown): value is JsonObject {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null);
}

export function mapMembers(
  object: JsonObject,
  change: (member: unknown, key: string) => unknown,
): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, member]) => [key, change(member, key)]));
}

// These read a value whose shape is not yet known to be right. What has another shape reads as empty.

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function membersIn(value: unknown): [string, JsonObject][] {
  return Object.entries(objectIn(value)).map(([name, member]) => [name, objectIn(member)]);
}

export function textsIn(value: unknown): string[] {
  return listIn(value).filter((item) => typeof item === "string");
}
