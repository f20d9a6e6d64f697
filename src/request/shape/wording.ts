import type { z } from "zod";
import { likelyMeant } from "../../base/nearest.js";
import { shorten } from "./findings.js";

export function unknownKey(
  key: string,
  known: readonly string[],
  bodyFields: readonly string[] = [],
): string {
  const [lead, meant] = [`Unknown key ${quote(key)}.`, likelyMeant(key, [...known, ...bodyFields])];
  if (meant === undefined)
    return `${lead} ${known.length > 0 ? `Known keys: ${known.join(", ")}.` : "None is taken here."}`;
  return `${lead} ${known.includes(meant) ? `Did you mean ${quote(meant)}?` : `Send ${quote(meant)} in the body.`}`;
}

/** Words zod's issues for someone who sends JSON and has never heard of zod. A schema's own words come first. */
export const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined && issue.code !== "custom") return "Required.";
  switch (issue.code) {
    case "invalid_type":
      return `Expected ${typeName(issue.expected)}, but got ${describe(issue.input)}.`;
    case "invalid_key":
      return `This key is not allowed. ${issue.issues[0]?.message}`;
    case "invalid_value": {
      const values = issue.values.map(String);
      const meant = typeof issue.input === "string" ? likelyMeant(issue.input, values) : undefined;
      return `Expected one of ${values.map(quote).join(", ")}.${meant ? ` Did you mean ${quote(meant)}?` : ""}`;
    }
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "Must not be empty.";
      return `Must ${amount(issue.inclusive ? "at least" : "more than", issue.minimum, issue.origin)}.`;
    case "too_big":
      return `Must ${amount(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin)}.`;
    default:
      return undefined;
  }
};

function amount(side: string, bound: number | bigint, origin: string): string {
  const figure = `${side} ${bound.toLocaleString("en-US")}`;
  if (origin === "string") return `have ${figure} characters`;
  return origin === "array" ? `have ${figure} entries` : `be ${figure}`;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  int: "a whole number",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

const typeName = (type: string) => TYPE_NAMES[type] ?? `a ${type}`;
const quote = (text: string) => JSON.stringify(shorten(text, 64));

function describe(value: unknown): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "number") return Number.isNaN(value) ? "something else" : String(value);
  return typeName(Array.isArray(value) ? "array" : typeof value);
}
