import type { Answers } from "./caller.js";

export interface Difference {
  readonly request: string;
  /** Where in the answer, with `[]` for any place in a list. */
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

const CHARS_SHOWN = 160;
// A provider caches by prefix, so in what is sent to it the order of keys counts too.
const SENT_TO_A_MODEL = /\.(request|inputSchema)\b/;

export function differencesBetween(before: Answers, after: Answers): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((request) => {
    const [was, is] = [before.get(request), after.get(request)];
    if (was?.status !== is?.status) return [{ request, path: "status", before: was, after: is }];
    return [...walk("body", was?.body, is?.body)].map((found) => ({ request, ...found }));
  });
}

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function* walk(path: string, before: unknown, after: unknown): Generator<Omit<Difference, "request">> {
  if (!isNested(before) || !isNested(after) || Array.isArray(before) !== Array.isArray(after)) {
    if (before !== after) yield { path, before, after };
  } else if (Array.isArray(before) && before.length !== after.length) {
    yield { path: `${path}.length`, before: before.length, after: after.length };
  } else {
    const [keysBefore, keysAfter] = [Object.keys(before), Object.keys(after)];
    const keys = new Set([...keysBefore, ...keysAfter]);
    const hasSameKeys = keys.size === keysBefore.length && keys.size === keysAfter.length;
    if (hasSameKeys && SENT_TO_A_MODEL.test(path) && String(keysBefore) !== String(keysAfter))
      yield { path: `${path} (order of keys)`, before: keysBefore, after: keysAfter };
    for (const key of keys)
      yield* walk(Array.isArray(before) ? `${path}[]` : `${path}.${key}`, before[key], after[key]);
  }
}

/** A line for the scenario, then each place that differs, with its first example. */
export function report(scenario: string, answers: Answers, differences: readonly Difference[]): string {
  const refusals = [...answers.values()].filter(({ status }) => status >= 400).length;
  const requestsIn = (some: readonly Difference[]) => new Set(some.map(({ request }) => request)).size;
  const lines = [`${scenario}: ${requestsIn(differences)} of ${answers.size} differ (${refusals} refusals)`];
  const shown = new Set<string>();
  for (const { request, path, before, after } of differences) {
    if (shown.has(path)) continue;
    shown.add(path);
    const [was, is] = excerpts(JSON.stringify(before) ?? "absent", JSON.stringify(after) ?? "absent");
    const count = requestsIn(differences.filter((other) => other.path === path));
    lines.push(`  ${path} in ${count}, first in ${request}`, `    - ${was}`, `    + ${is}`);
  }
  return lines.join("\n");
}

/** Both texts around the first place where they differ. */
function excerpts(before: string, after: string): string[] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const from = Math.max(0, same - CHARS_SHOWN / 4);
  return [before, after].map(
    (text) =>
      `${from > 0 ? "…" : ""}${text.slice(from, from + CHARS_SHOWN)}${text.length > from + CHARS_SHOWN ? "…" : ""}`,
  );
}
