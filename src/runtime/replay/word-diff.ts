import { diffArrays } from "diff";
import type { Edit } from "../../../schemas/replay.js";

// Scripts written without spaces are compared by character, or a whole sentence would be one word.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(
  String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}_]){1,256}|\s{1,256}|[^]\p{M}{0,32}`,
  "gu",
);
const LINE = /[^\n]*\n|[^\n]+/g;

/** Of one text. Only the search can be stopped at a deadline, so the work around it is bounded by size. */
const MOST_UNITS = 10_000;

/**
 * How `before` becomes `after`. The search is quadratic at worst, so it stops at `deadline` (on the clock
 * of `performance.now`), and what it has not reached is given as whole lines replaced: coarser, still exact.
 */
export function diffWords(before: string, after: string, deadline: number): Edit[] {
  const byLine = diffBy(LINE, before, after, deadline);
  const edits: Edit[] = [];
  const changed = { remove: "", add: "" };
  const refine = (): void => {
    for (const edit of diffBy(WORD, changed.remove, changed.add, deadline)) {
      append(edits, edit);
    }
    changed.remove = changed.add = "";
  };
  for (const edit of byLine) {
    if (edit.op === "keep") {
      refine();
      append(edits, edit);
    } else changed[edit.op] += edit.text;
  }
  refine();
  return edits;
}

function diffBy(unit: RegExp, before: string, after: string, deadline: number): Edit[] {
  const old = performance.now() < deadline && split(before, unit);
  const now = old && split(after, unit);
  const runs = now && diffArrays(old, now, { timeout: deadline - performance.now() });
  if (!runs) {
    return [
      { op: "remove", text: before },
      { op: "add", text: after },
    ];
  }
  return runs.map(({ added, removed, value }) => ({
    op: added ? "add" : removed ? "remove" : "keep",
    text: value.join(""),
  }));
}

function split(text: string, unit: RegExp): string[] | undefined {
  const units: string[] = [];
  for (const [match] of text.matchAll(unit)) if (units.push(match) > MOST_UNITS) return undefined;
  return units;
}

function append(edits: Edit[], edit: Edit): void {
  const last = edits.at(-1);
  if (last?.op === edit.op) last.text += edit.text;
  else if (edit.text !== "") edits.push(edit);
}
