// Brings src/tokens/model-windows.ts in line with @pydantic/genai-prices. With --check, only says whether it is.
import { readFileSync, writeFileSync } from "node:fs";
import { type MatchLogic, waitForUpdate } from "@pydantic/genai-prices";
import { lookUp, windowKey, wordsOf } from "../src/tokens/models.js";

/** Resellers are left out: each serves a model with a window of its own. */
const MAKERS =
  "openai anthropic google aws deepseek mistral x-ai moonshotai zai zhipuai minimax cohere meta".split(" ");
const NOT_FOR_CHAT = /embed|ocr|tts|transcribe|live|sonic|voice|^gpt-image/;

/** Where the library's figure is not the maker's own, the model table's stands. */
const DISPUTED = [
  /^claude-2/, // 200,000 is only for 2.1.
  /^gpt-3-5-turbo-instruct/, // 16,385 is the chat model's.
  /^gpt-.*-chat/, // It lists these under the reasoning models.
  /^gemini-.*-image/, // A million is the text models'.
  /^deepseek-(chat|reasoner|r1)/, // 64,000 was the window before V3.1.
];
// The library rounds: 1,048,576 is a million there.
const ROUNDING = 0.05;

const namesIn = (match: MatchLogic): string[] =>
  "or" in match ? match.or.flatMap(namesIn) : "equals" in match ? [match.equals] : [];

const windows = new Map<string, number>();
const familyless = new Set<string>();
// With no update under way, this is the data in the package. Nothing is fetched.
for (const provider of (await waitForUpdate()) ?? []) {
  if (!MAKERS.includes(provider.id)) continue;
  for (const { id, match, context_window: window, deprecated } of provider.models) {
    for (const key of [id, ...namesIn(match)].map((name) => windowKey(wordsOf(name)))) {
      if (!window || [NOT_FOR_CHAT, ...DISPUTED].some((pattern) => pattern.test(key))) continue;
      const { family, known } = lookUp(key, undefined);
      if (!known && !deprecated) familyless.add(key);
      if (Math.abs(family.contextTokens / window - 1) <= ROUNDING + Number.EPSILON) continue;
      windows.set(key, Math.min(window, windows.get(key) ?? window));
    }
  }
}

const rows = [...windows]
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([key, window]) => `  ["${key}", ${window}],\n`);
const text = `// Written by \`npm run models\`, from @pydantic/genai-prices.

/** The models whose window is not that of their row in the model table. */
export const MODEL_WINDOWS = new Map<string, number>([
${rows.join("")}]);
`;

const file = new URL("../src/tokens/model-windows.ts", import.meta.url);
if (!process.argv.includes("--check")) writeFileSync(file, text);
else if (readFileSync(file, "utf8") !== text) {
  console.error("The model table is behind @pydantic/genai-prices. Run: npm run models");
  process.exitCode = 1;
}
console.log(`${windows.size} models have a window of their own.`);
if (familyless.size > 0) {
  console.log(
    `These have their window, but are counted cautiously until model-table.ts gives them a family: ${[...familyless].join(", ")}.`,
  );
}
