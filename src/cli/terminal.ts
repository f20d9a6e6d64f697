import { indentedJson } from "../base/json.js";
import { figure } from "../core/defect.js";

// Controls start escape sequences, and the direction marks reorder what is shown.
const UNSAFE = /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const spellOut = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that a terminal will show and not obey. In JSON text, the value stays the same. */
export function printable(text: string): string {
  return text.replace(UNSAFE, spellOut);
}

/** For text within a line of ours, where a line feed could forge the next. */
export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n").replaceAll("\t", " ");
}

/** A command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress, warnings and errors, on standard error. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(indentedJson(value));
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Rows as aligned columns. `rightAligned` lists columns by their index. */
export function table(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number) =>
    cell[rightAligned.includes(at) ? "padStart" : "padEnd"](widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function newStoreNote(where: string): string {
  return oneLine(`Made a new, empty store at ${where}. If you meant another, check --db.`);
}
