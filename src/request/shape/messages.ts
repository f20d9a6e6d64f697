import { distance } from "fastest-levenshtein";
import type { z } from "zod";
import { type Findings, type Path, shorten } from "./findings.js";

const LONGEST_WORD = 64;

export function unknownKey(key: string, known: readonly string[]): string {
  const meant = nearest(key, known);
  const keys = known.length > 0 ? `Known keys: ${known.join(", ")}.` : "None is taken here.";
  return `Unknown key ${quote(key)}. ${meant === undefined ? keys : `Did you mean ${quote(meant)}?`}`;
}

/** Words one of zod's issues for someone who sends JSON and has never heard of zod. */
export function explain(issue: z.core.$ZodIssue, base: Path, findings: Findings): void {
  const path = [...base, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    for (const key of issue.keys) findings.add([...path, key], `Unknown key ${quote(key)}.`);
  } else if (issue.code === "invalid_key") {
    for (const inner of issue.issues) findings.add(path, `This key is not allowed. ${messageOf(inner)}`);
  } else if (issue.code === "invalid_union") {
    // The option that took the value's type is the one that the caller meant.
    const meant = issue.errors.filter((errors) => !errors.some(isWrongType));
    if (meant.length === 1) for (const inner of meant[0] ?? []) explain(inner, path, findings);
    else findings.add(path, messageOf(issue));
  } else {
    findings.add(path, messageOf(issue));
  }
}

function isWrongType(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueInvalidType {
  return issue.code === "invalid_type" && issue.path.length === 0;
}

// A schema's own words are kept. Zod's begin in one of these ways.
const WORDED_BY_ZOD = /^(Invalid (input|option)|Too (small|big))/;

function messageOf(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "custom") return "Required.";
  if (!WORDED_BY_ZOD.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "invalid_type":
      return `Expected ${typeName(issue.expected)}, but got ${describe(issue.input)}.`;
    case "invalid_union": {
      const types = issue.errors.flat().filter(isWrongType);
      const wanted = [...new Set(types.map((inner) => typeName(inner.expected)))].join(" or ");
      return wanted ? `Expected ${wanted}, but got ${describe(issue.input)}.` : issue.message;
    }
    case "invalid_value": {
      const values = issue.values.map(String);
      const meant = typeof issue.input === "string" ? nearest(issue.input, values) : undefined;
      const hint = meant === undefined ? "" : ` Did you mean ${quote(meant)}?`;
      return `Expected one of ${values.map(quote).join(", ")}.${hint}`;
    }
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "Must not be empty.";
      return `Must ${amount(issue.inclusive ? "at least" : "more than", issue.minimum, issue.origin)}.`;
    case "too_big":
      return `Must ${amount(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin)}.`;
    default:
      return issue.message;
  }
}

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

function typeName(type: string): string {
  return TYPE_NAMES[type] ?? `a ${type}`;
}

function describe(value: unknown): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "number") return Number.isNaN(value) ? "something else" : String(value);
  return typeName(Array.isArray(value) ? "array" : typeof value);
}

/** The known word that `word` is most likely a spelling of, whatever its case, dashes and underscores. */
function nearest(word: string, known: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  const wanted = plain(word.slice(0, LONGEST_WORD));
  let best: string | undefined;
  let least = Math.max(2, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of known) {
    const other = plain(candidate);
    const extended = wanted.length > 3 && (wanted.startsWith(other) || other.startsWith(wanted));
    const far = Math.min(distance(wanted, other), extended ? 2 : Infinity);
    if (far < least && far < wanted.length) [best, least] = [candidate, far];
  }
  return best;
}

function quote(text: string): string {
  return JSON.stringify(shorten(text, LONGEST_WORD));
}
