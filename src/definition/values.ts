import { isObject, RawJson, type JsonObject } from "../base/json.js";

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null || value instanceof RawJson) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1));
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
