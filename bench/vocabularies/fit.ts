// Fits src/tokens/vocabularies.ts to what count-samples.py wrote: node --import tsx bench/vocabularies/fit.ts SAMPLES
import { writeFileSync } from "node:fs";
import { GROUP_AT_START, GROUP_OF, GROUPS, KIND_OF, STRETCH_OF } from "../../src/tokens/characters.js";
import { counterFor } from "../../src/tokens/counter.js";
import { PARTS, vocabularyOf, weigherFor } from "../../src/tokens/weigh.js";
import { quantile } from "../recorded-calls.js";
import { type Row, solve } from "./least-squares.js";
import { isHeldOut, readLines, type Text } from "./samples.js";

interface Sample extends Text {
  readonly counts: Record<string, number>;
}

/** The `textRatio` of the families that use each. */
const RATIOS = {
  claude: 1.07,
  claudeFiner: 1.45,
  gemini: 1,
  llama: 1.02,
  qwen: 1.02,
  deepseek: 1.02,
  mistral: 1.02,
  dearest: 1.02,
};
const PUBLISHED = ["gemini", "llama", "qwen", "deepseek", "mistral"];

/** Programs are the most numerous, and prose is the most common in use. */
const WEIGHTS: Record<string, number> = { language: 10, english: 6, json: 2, interface: 2, short: 3 };
// The real count keeps at least this share, which is what carries a text unlike any sample.
const LEAST_SHARE = 0.7;
// An overcount past this is no worse for being larger, so a few such texts do not pull the others under.
const OVER = 0.06;
const RIDGE = { stretch: 1e-5, other: 0.02 };
const [KINDS, PAIRS] = [1, 1 + STRETCH_OF.length];

const { count } = counterFor();

/** A character counts for its stretch too, so one that no sample has still weighs as its neighbours do. */
function featuresOf(text: string): [number, number][] {
  const features = new Map([[0, count(text)]]);
  const add = (column: number) => features.set(column, (features.get(column) ?? 0) + 1);
  let before = GROUP_AT_START;
  for (let at = 0; at < text.length; at++) {
    const [kind, group] = [KIND_OF[text.charCodeAt(at)]!, GROUP_OF[text.charCodeAt(at)]!];
    add(KINDS + kind);
    if (STRETCH_OF[kind] !== kind) add(KINDS + STRETCH_OF[kind]!);
    add(PAIRS + before * GROUPS + group);
    before = group;
  }
  return [...features];
}

const samples = readLines<Sample>(process.argv[2] ?? "samples.jsonl");
for (const { counts } of samples) counts.dearest = Math.max(...PUBLISHED.map((name) => counts[name]!));
const fitted = samples
  .filter((sample) => !isHeldOut(sample))
  .map((sample) => ({ ...sample, features: featuresOf(sample.text) }));
const ridge = Array.from({ length: PAIRS + GROUPS ** 2 }, (_, column) =>
  column === 0 || STRETCH_OF[column - KINDS] === column - KINDS ? RIDGE.stretch : RIDGE.other,
);

// A stretch that the samples hardly have weighs as much as the heaviest that they do have.
const timesSeen = (column: number): number =>
  fitted.reduce((sum, { features }) => sum + (features.find(([each]) => each === column)?.[1] ?? 0), 0);
const unseen = [...new Set(STRETCH_OF)].filter((stretch) => timesSeen(KINDS + stretch) < 200);

function fit(name: string, ratio: number): Parameters<typeof vocabularyOf> {
  const rows = fitted.map(({ counts, features, kind, text }): Row => {
    // Errors are relative, but for the shortest texts.
    const [tokens, scale] = [counts[name]! / ratio, 1 / (counts[name]! / ratio + 10)];
    const scaled = features.map(([column, value]) => [column, value * scale] as const);
    return {
      features: scaled,
      target: (tokens - LEAST_SHARE * count(text)) * scale,
      weight: WEIGHTS[kind] ?? 1,
    };
  });
  let solution = solve(rows, ridge);
  for (let round = 0; round < 2; round++) {
    const over = (row: Row): number =>
      row.features.reduce((sum, [i, x]) => sum + solution[i]! * x, -row.target);
    solution = solve(
      rows.map((row) => ({ ...row, weight: (row.weight * OVER) / Math.max(OVER, over(row)) })),
      ridge,
    );
  }
  const heaviest = Math.max(...STRETCH_OF.map((stretch) => solution[KINDS + stretch]!));
  for (const stretch of unseen) solution[KINDS + stretch] = heaviest;
  const parts = (weight: number): number => Math.round(weight * PARTS);
  const kinds = STRETCH_OF.map(
    (stretch, kind) => solution[KINDS + kind]! + (kind === stretch ? 0 : solution[KINDS + stretch]!),
  );
  return [
    parts(LEAST_SHARE + solution[0]!),
    kinds.map(parts).join(" "),
    Array.from(solution.slice(PAIRS), parts).join(" "),
  ];
}

const report: Record<string, Record<string, string>> = {};
const entries = Object.entries(RATIOS).map(([name, ratio]) => {
  const [token, kinds, pairs] = fit(name, ratio);
  const weigh = weigherFor({ tokenizer: "o200k_base", vocabulary: vocabularyOf(token, kinds, pairs) });
  const row: Record<string, string> = (report[name] = {});
  for (const kind of ["language", "code", "english", "json"]) {
    const held = samples.filter((sample) => sample.kind === kind && isHeldOut(sample));
    const needs = held.map(({ text, counts }) => counts[name]! / (weigh(text) * ratio));
    const error = quantile(
      needs.map((need) => Math.abs(1 / need - 1)),
      0.5,
    );
    row[kind] = `${(100 * error).toFixed(1)}%, ${quantile(needs, 0.99).toFixed(2)}`;
  }
  return `  ${name}: vocabularyOf(\n    ${token},\n    "${kinds}",\n    "${pairs}",\n  ),\n`;
});

const head = `// Written by bench/vocabularies/fit.ts. \`dearest\` follows whichever of the published vocabularies takes the most.
import { vocabularyOf } from "./weigh.js";\n\n`;
writeFileSync(
  new URL("../../src/tokens/vocabularies.ts", import.meta.url),
  `${head}export const VOCABULARIES = {\n${entries.join("")}};\n`,
);
console.log(
  "On the held-out half: the median error, and the 99th percentile of the true count over the estimate.",
);
console.table(report);
