import { isObject } from "../../core/json.js";

/** What is written where a provider needs text and the conversation has none. */
export const FILLER = {
  message: "[Empty message]",
  result: "[No output]",
  opening: "[The conversation begins.]",
  reply: "[No reply]",
  proceed: "[Continue.]",
  attachment: "[Attached]",
} as const;

// oxlint-disable-next-line no-control-regex -- other languages count these separators as white space too
const VISIBLE = /[^\s\x1c-\x1f\x85]/;

export const isBlank = (text: string): boolean => !VISIBLE.test(text);

export const unlessBlank = (text: string): string | undefined => (isBlank(text) ? undefined : text);

/** A JSON value with U+FFFD for each lone surrogate, which providers' parsers refuse. Itself where it has none. */
export function wellFormed<T>(value: T): T {
  return isWellFormed(value) ? value : (mend(value) as T);
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (Array.isArray(value)) return value.every(isWellFormed);
  return !isObject(value) || Object.entries(value).every(isWellFormed);
}

function mend(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(mend);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key.toWellFormed(), mend(member)]));
}
