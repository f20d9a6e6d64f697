import t from "tap";
import {
  accuracyOf,
  countHeldOutTexts,
  countRecordedCalls,
  countWholeCalls,
  growthErrors,
  halvesOf,
  quantile,
} from "../../bench/recorded-calls.js";
import { dataDir, needsData } from "../support/needs.js";

const TARGETS = [
  ["openai-chat", "openai-chat", 0.02],
  ["openai-chat", "openai-legacy", 0.02],
  ["openai-responses", "openai-responses", 0.03],
  ["anthropic", "anthropic", 0.05],
  ["gemini", "gemini", 0.08],
  ["bedrock", "bedrock", 0.1],
];

for (const [format, file, target] of TARGETS) {
  t.test(`counts match the recorded bills of ${file}`, needsData(), async (t) => {
    const calls = countRecordedCalls(dataDir, format, file);
    const { medianError, covered, medianMax } = accuracyOf(calls);
    t.ok(calls.length > 30);
    t.ok(medianError <= target, `median error ${medianError}`);
    t.ok(covered >= 0.99 * calls.length, `the maximum covers ${covered} of ${calls.length}`);
    t.ok(
      medianMax <= (file === "openai-legacy" ? 1.4 : 1.3),
      `the median maximum is ${medianMax} of the bill`,
    );
    for (const half of halvesOf(calls)) t.ok(accuracyOf(half).medianError <= target, "in each half too");
  });
}

t.test("a conversation grows as its bills did", needsData(), async (t) => {
  const errors = growthErrors(dataDir);
  t.ok(errors.length > 400);
  t.ok(quantile(errors, 0.5) <= 0.02);
});

t.test("the maximum covers whole calls, or the count says that it cannot", needsData(), async (t) => {
  const calls = countWholeCalls(dataDir);
  const seen = calls.filter(({ partial }) => !partial);
  t.ok(seen.length >= 0.75 * calls.length, `${seen.length} of ${calls.length} have no count-partial`);
  t.ok(accuracyOf(seen).covered >= 0.995 * seen.length);
  for (const format of new Set(seen.map((call) => call.format))) {
    const { medianMax } = accuracyOf(seen.filter((call) => call.format === format));
    t.ok(medianMax <= 1.3, `${format}: the median maximum is ${medianMax} of the bill`);
  }
});

t.test(
  "counts hold for languages and programs that the weights were not fitted on",
  needsData(),
  async (t) => {
    const all = countHeldOutTexts(dataDir);
    for (const model of new Set(all.map((text) => text.model))) {
      const texts = all.filter((text) => text.model === model);
      const { calls, medianError, covered, medianMax } = accuracyOf(texts);
      t.ok(calls > 1000 && medianError <= 0.04, `${model}: a median error of ${medianError}`);
      t.ok(
        covered >= 0.99 * calls && medianMax <= 1.25,
        `${covered} are covered, at ${medianMax} of the bill`,
      );
      const missed = texts.filter((text) => text.speakers >= 1e7 && text.billed > text.maxInputTokens);
      t.strictSame(
        missed.map(({ name }) => name),
        [],
      );
    }
  },
);
