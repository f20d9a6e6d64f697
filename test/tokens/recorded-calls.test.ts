import t from "tap";
import {
  accuracyOf,
  countRecordedCalls,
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
    t.ok(medianMax <= 1.5, `the median maximum is ${medianMax} of the bill`);
    for (const half of halvesOf(calls)) t.ok(accuracyOf(half).medianError <= target, "in each half too");
  });
}

t.test("a conversation grows as its bills did", needsData(), async (t) => {
  const errors = growthErrors(dataDir);
  t.ok(errors.length > 400);
  t.ok(quantile(errors, 0.5) <= 0.02);
});
