import type { Row, Table, Target } from "./findings.js";

export function figure(value: number): string {
  if (!Number.isFinite(value)) return "-";
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}

const cellOf = (value: Row[string] | null = ""): string =>
  typeof value === "string" ? value : figure(value ?? NaN);

/** Markdown that also lines up in a terminal. */
export function formatTable({ title, rows, notes = [] }: Table): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))].map((key) => {
    const cells = [key === "name" ? "" : key, ...rows.map((row) => cellOf(row[key]))];
    const width = Math.max(3, ...cells.map((cell) => cell.length));
    const numeric = rows.some((row) => typeof row[key] === "number");
    const padded = cells.map((cell) => (numeric ? cell.padStart(width) : cell.padEnd(width)));
    return padded.toSpliced(1, 0, "-".repeat(width - 1) + (numeric ? ":" : "-"));
  });
  const lines = (columns[0] ?? []).map((_, line) => `| ${columns.map((cells) => cells[line]).join(" | ")} |`);
  return [`## ${title}`, lines.join("\n"), notes.join("\n")].filter(Boolean).join("\n\n") + "\n";
}

export function targetsTable(targets: readonly Target[]): Table {
  return {
    title: `Targets: ${targets.filter(({ met }) => met).length} of ${targets.length} met`,
    rows: targets.map(({ work, measured, bound, target, met }) => ({
      work,
      measured,
      target: `${bound} ${target}`,
      result: met ? "met" : "MISSED",
    })),
  };
}
