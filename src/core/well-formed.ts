import { isObject } from "../base/json.js";

export const TEXT_REPAIRED = {
  code: "text-repaired",
  message: "Half of a surrogate pair, which providers refuse, was replaced with U+FFFD.",
} as const;

/** The value with each lone surrogate in its strings and keys replaced; the same object where it has none. */
export function wellFormed<T>(value: T): T {
  return isWellFormed(value) ? value : (repair(value) as T);
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (Array.isArray(value)) return value.every(isWellFormed);
  return (
    !isObject(value) || Object.keys(value).every((key) => key.isWellFormed() && isWellFormed(value[key]))
  );
}

function repair(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(repair);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key.toWellFormed(), repair(member)]),
  );
}
