import type { Edit } from "../../../../schemas/diff.js";

/** Runs of words that start and end at a line break which both sides share. */
export interface DiffRow {
  readonly edits: readonly Edit[];
  readonly changed: boolean;
}

/** Splits a diff into rows that stay level with each other when shown side by side. */
export function rowsOf(edits: readonly Edit[]): DiffRow[] {
  const rows: Edit[][] = [[]];
  for (const edit of edits) {
    const [first, ...later] = edit.op === "keep" ? edit.text.split("\n") : [edit.text];
    rows.at(-1)!.push({ op: edit.op, text: first! });
    for (const text of later) rows.push([{ op: "keep", text }]);
  }
  return rows.map((row) => ({ edits: row, changed: row.some(({ op }) => op !== "keep") }));
}

const LINES_AROUND = 2;
const FEWEST_TO_FOLD = 3;

/** The rows near a change, with a count in place of each long run between them. */
export function fold(rows: readonly DiffRow[]): (DiffRow | number)[] {
  const out: (DiffRow | number)[] = [];
  let run: DiffRow[] = [];
  function endRun(): void {
    out.push(...(run.length >= FEWEST_TO_FOLD ? [run.length] : run));
    run = [];
  }
  for (const [index, row] of rows.entries()) {
    const near = rows
      .slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1)
      .some(({ changed }) => changed);
    if (near) endRun();
    (near ? out : run).push(row);
  }
  endRun();
  return out;
}
