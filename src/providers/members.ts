import { isObject, type JsonObject } from "../base/json.js";

/** The object without its undefined members, which bodies and stored messages leave out. Its keys are ours. */
export function present<T extends object>(object: T): T {
  const kept: Partial<T> = {};
  for (const key in object) if (object[key] !== undefined) kept[key] = object[key];
  return kept as T;
}

export function pick(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));
}

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  const omitted = new Set(keys);
  return Object.fromEntries(Object.entries(object).filter(([key]) => !omitted.has(key)));
}

/** Python's SDKs dump every unset field as null, and the APIs refuse some of those when they return. */
export function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, member]) => member != null));
}

/** The list, or nothing where it is empty: several providers refuse an empty one. */
export function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** `over` laid on `under`, member by member. An object gives way only to an object, so nothing in it is lost. */
export function merge(under: JsonObject, over: JsonObject): JsonObject {
  const members = Object.entries(over);
  if (members.length === 0) return under;
  const merged = new Map(Object.entries(under));
  for (const [key, value] of members) {
    const old = merged.get(key);
    merged.set(key, isObject(old) ? merge(old, isObject(value) ? value : {}) : value);
  }
  return Object.fromEntries(merged);
}
