import { execFile } from "node:child_process";
import { promisify } from "node:util";
import fc from "fast-check";
import t from "tap";
import { startsClean } from "../../src/core/passage.js";
import { GROUPS, STRETCH_OF } from "../../src/tokens/characters.js";
import { counterFor } from "../../src/tokens/counter.js";
import { estimate, rawLimit } from "../../src/tokens/estimate.js";
import { findModel, modelWarnings, windowOf } from "../../src/tokens/models.js";
import { VOCABULARIES } from "../../src/tokens/vocabularies.js";
import { weigherFor } from "../../src/tokens/weigh.js";

const countingOf = ({ tokenizer, textRatio, vocabulary, framing, mediaTokens }) => ({
  tokenizer,
  textRatio,
  vocabulary,
  framing,
  media: [mediaTokens({ kind: "image" }), mediaTokens({ kind: "file" })],
});
const figuresOf = (model) => ({
  known: model.known,
  contextTokens: model.contextTokens,
  margin: model.margin,
  ...countingOf(model),
});

t.test("finds a family behind each way of writing a name", async (t) => {
  const arn = "arn:aws:bedrock:eu-west-1:111122223333:inference-profile";
  const SPELLINGS = {
    "claude-sonnet-4-5": [
      "claude-sonnet-4-5-20250929",
      "claude-sonnet-4-5@20250929",
      "anthropic/claude-sonnet-4.5",
      "global.anthropic.claude-sonnet-4-5-20250929-v1:0",
      `${arn}/eu.anthropic.claude-sonnet-4-5-20250929-v1:0`,
    ],
    "claude-sonnet-4-0": ["claude-sonnet-4-20250514", "claude-opus-4-1"],
    "gpt-4o": [
      "gpt-4o-2024-08-06",
      "openai/GPT-4o",
      "chatgpt-4o-latest",
      "ft:gpt-4o-2024-08-06:acme:gpt-4o-mini:x1",
    ],
    "gpt-4": ["gpt-4-0613"],
    "gpt-5": ["gpt-5-2025-08-07", "gpt-5.1"],
    "gpt-3.5-turbo": ["gpt-35-turbo", "gpt-3.5-turbo-0125"],
    "gemini-2.5-pro": [
      "models/gemini-2.5-pro",
      "projects/p/locations/l/publishers/google/models/gemini-2.5-pro",
    ],
    "llama3.1:8b": ["meta-llama/Llama-3.3-70B-Instruct", "us.meta.llama3-1-70b-instruct-v1:0"],
  };
  for (const [name, others] of Object.entries(SPELLINGS)) {
    t.ok(findModel(name).known, name);
    for (const other of others) t.strictSame(figuresOf(findModel(other)), figuresOf(findModel(name)), other);
  }
});

t.test("tells neighbours apart", async (t) => {
  const WINDOWS = {
    "gpt-4": 8192,
    "gpt-4-1106-preview": 128_000,
    "gpt-4.1": 1_047_576,
    "gpt-5.4-mini": 400_000,
    "gpt-5.4": 1_050_000,
    "gpt-6-sol": 1_050_000,
    "gpt-5.3-codex-spark": 128_000,
    "gpt-5-chat-latest": 128_000,
    "claude-haiku-5-5": 1_000_000,
    "gemini-4-argon": 1_048_576,
    "deepseek-v4-flash": 1_000_000,
    "voxtral-small-latest": 32_000,
    "glm-4.5v": 64_000,
    "moonshotai/kimi-k2.6": 262_144,
    "us.meta.llama4-maverick-17b-instruct-v1:0": 1_000_000,
    "o3-mini": 200_000,
    "claude-haiku-4-5": 200_000,
    "claude-opus-4-6": 1_000_000,
    "amazon.nova-micro-v1:0": 128_000,
    "meta.llama3-8b-instruct-v1:0": 8192,
  };
  for (const [name, window] of Object.entries(WINDOWS))
    t.has(findModel(name), { contextTokens: window, known: true }, name);
  t.equal(findModel("gpt-4-turbo").tokenizer, "cl100k_base");
  t.ok(findModel("claude-opus-4-7").textRatio > findModel("claude-opus-4-6").textRatio);
});

t.test("with no model there is no margin and no warning", async (t) => {
  const model = findModel(undefined);
  t.match(model, { contextTokens: 128_000, tokenizer: "o200k_base", format: "openai-chat" });
  t.strictSame(estimate(312, model, 1), { inputTokens: 312, maxInputTokens: 312 });
  t.strictSame(modelWarnings(model), []);
  t.equal(findModel(undefined), model);
  t.not(findModel("undefined"), model);
});

t.test("an unknown model gets a wide margin and a warning", async (t) => {
  for (const name of ["acme-7", "gpt-9", "claude-opus-9", "constructor", "__proto__", "solo1"]) {
    const model = findModel(name);
    t.match(modelWarnings(model), [{ code: "model-unknown", message: name }]);
    t.equal(model.margin.ratio, 1.3);
  }
});

t.test("a name is well formed, as it goes into a body", async (t) => {
  t.equal(findModel("mine\ud800").name, "mine\ufffd");
});

t.test("an app's rows extend the table", async (t) => {
  const rows = {
    support: { like: "claude-sonnet-4-5" },
    "acme-*": { contextTokens: 32_000, margin: { ratio: 1.05 } },
    "acme-large*": { contextTokens: 64_000, textRatio: 1.2 },
    "gpt-4o": { contextTokens: 16_000 },
    typo: { like: "cluade-sonnet-4-5" },
  };
  t.strictSame(figuresOf(findModel("support", rows)), figuresOf(findModel("claude-sonnet-4-5")));
  t.match(findModel("acme-small", rows), { name: "acme-small", known: true, contextTokens: 32_000 });
  t.strictSame(findModel("acme-small", rows).margin, { ratio: 1.05, tokens: 96 });
  t.equal(findModel("acme-large-2", rows).contextTokens, 64_000, "the longest prefix wins");
  t.strictNotSame(countingOf(findModel("acme-large-2", rows)), countingOf(findModel("acme-small", rows)));
  t.strictSame(figuresOf(findModel("gpt-4o", rows)), {
    ...figuresOf(findModel("gpt-4o")),
    contextTokens: 16_000,
  });
  t.notOk(findModel("typo", rows).known);
  t.notOk(findModel("support").known, "another app does not see them");
});

t.test("rawLimit is the largest count that fits", async (t) => {
  const models = fc
    .constantFrom(undefined, "gpt-4o", "claude-opus-4-8", "acme")
    .map((name) => findModel(name));
  const isLargest = (model, limit, percent) => {
    const max = (raw) => estimate(raw, model, percent / 100).maxInputTokens;
    const raw = rawLimit(limit, model, percent / 100);
    return (raw < 0 || max(raw) <= limit) && max(raw + 1) > limit;
  };
  const limits = fc.integer({ min: -10, max: 2_000_000 });
  const property = fc.property(models, limits, fc.integer({ min: 70, max: 250 }), isLargest);
  t.equal(fc.check(property, { seed: 1, numRuns: 2000 }).counterexample, null);
});

const weigh = (name, text) => {
  const model = findModel(name);
  return weigherFor(model)(text) * model.textRatio;
};

t.test("a weight follows the model's vocabulary", async (t) => {
  const digits = "8675309142".repeat(30);
  t.equal(weigh("gpt-4o", digits), 100);
  t.ok(Math.abs(weigh("gemini-2.5-pro", digits) / 300 - 1) < 0.1, "Gemini takes a token for each digit");
  t.ok(weigh("llama-3.3-70b", digits) < 140, "and Llama one for three");
  t.equal(weigh("claude-haiku-4-5", ""), 0);
});

t.test("weights add up exactly across lines that start clean", async (t) => {
  const text = fc.string({ unit: fc.constantFrom(..."athZ1_. \né日я😀") });
  const models = fc.constantFrom("acme", "claude-haiku-4-5", "claude-opus-5", "gemini-2.5-pro");
  const addsUp = (name, a, b) => {
    const weight = weigherFor(findModel(name));
    return !startsClean(b) || weight(`${a}\n${b}`) === weight(`${a}\n`) + weight(b);
  };
  t.equal(fc.check(fc.property(models, text, text, addsUp), { seed: 1, numRuns: 1000 }).counterexample, null);
});

t.test("a text whose count was stored is weighed without the tokenizer", async (t) => {
  const [counter, text] = [counterFor(), "Ein gespeicherter Satz."];
  counter.remember(text, 6);
  const before = counter.tokenizedChars;
  t.ok(weigh("claude-opus-5", text) > 6);
  t.equal(counter.tokenizedChars, before);
});

t.test("each vocabulary was fitted to today's kinds of character", async (t) => {
  for (const [name, { kinds, pairs }] of Object.entries(VOCABULARIES)) {
    t.strictSame([kinds.length, pairs.length], [STRETCH_OF.length, GROUPS ** 2], name);
  }
});

t.test("input is limited once: by what output leaves, or by the model's own limit on it", async (t) => {
  const gpt5 = findModel("gpt-5");
  t.equal(windowOf(gpt5, 16_000) - 16_000, 272_000);
  t.equal(windowOf(gpt5, 16_000, 400_000) - 16_000, 272_000);
  t.equal(windowOf(gpt5, 1000, 8000), 8000);
  t.equal(windowOf(findModel("gpt-5", { "gpt-5": { contextTokens: 900_000 } }), 1000), 900_000);
});

t.test("the table is as the price library has it", async (t) => {
  const check = promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/models.ts", "--check"]);
  await t.resolves(check);
});
