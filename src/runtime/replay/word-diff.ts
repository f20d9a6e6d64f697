import { type ArrayChange, diffArrays } from "diff";
import type { Edit } from "../../../schemas/diff.js";

// Scripts written without spaces are compared by character, or a whole sentence would be one word.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(
  String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}_]){1,256}|\s{1,256}|[^]\p{M}{0,32}`,
  "gu",
);
const LINE = /[^\n]*\n|[^\n]+/g;

/** Of one text. */
const MOST_UNITS = 10_000;

/** The work that is left for all the texts of one diff. A search that finds N edits takes N² steps. */
export interface Effort {
  steps: number;
}

/**
 * How `before` becomes `after`. What `effort` does not reach is given as whole lines replaced: coarser, still
 * exact.
 */
export function diffWords(before: string, after: string, effort: Effort): Edit[] {
  const byLine = diffBy(LINE, before, after, effort);
  const edits: Edit[] = [];
  const changed = { remove: "", add: "" };
  const refine = (): void => {
    for (const edit of diffBy(WORD, changed.remove, changed.add, effort)) {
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

/** The runs that two lists share and do not share, unless finding them takes over half of the effort left. */
export function align(before: string[], after: string[], effort: Effort): ArrayChange<string>[] | undefined {
  const maxEditLength = Math.floor(Math.sqrt(Math.max(0, effort.steps) / 2));
  const runs = diffArrays(before, after, { maxEditLength });
  const edits = runs?.reduce((sum, run) => sum + (run.added || run.removed ? run.count : 0), 0);
  effort.steps -= (edits ?? maxEditLength) ** 2 + before.length + after.length;
  return runs;
}

function diffBy(unit: RegExp, before: string, after: string, effort: Effort): Edit[] {
  const old = effort.steps > 0 && before !== "" && after !== "" && split(before, unit);
  const now = old && split(after, unit);
  const runs = now && align(old, now, effort);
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
