import fc from "fast-check";
import t from "tap";
import { estimate, rawLimit } from "../../src/tokens/estimate.js";
import { findModel, modelWarnings } from "../../src/tokens/models.js";
import { surplusTokens } from "../../src/tokens/weigh.js";

const countingOf = ({ tokenizer, textRatio, surplus, framing, mediaTokens }) => ({
  tokenizer,
  textRatio,
  surplus,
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
    "gpt-5.4-mini": 272_000,
    "gpt-5.4": 922_000,
    "o3-mini": 200_000,
    "claude-haiku-4-5": 200_000,
    "claude-opus-4-6": 1_000_000,
    "amazon.nova-micro-v1:0": 128_000,
    "meta.llama3-8b-instruct-v1:0": 8192,
  };
  for (const [name, window] of Object.entries(WINDOWS)) t.equal(findModel(name).contextTokens, window, name);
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

t.test("the surplus follows the vocabulary, and adds up across sections", async (t) => {
  const [gpt, gemini, claude] = ["gpt-4o", "gemini-2.5-pro", "claude-haiku-4-5"].map((name) =>
    findModel(name),
  );
  t.equal(surplusTokens("1234567 привет", gpt), 0);
  t.equal(surplusTokens("1234567", gemini), 4, "seven tokens where o200k has three");
  t.equal(surplusTokens("1234567", claude), 0);
  t.equal(surplusTokens("привет", claude), 1.125);

  const text = fc.string({ unit: fc.constantFrom(..."aZ1_. \né日") });
  const surplus = (value) => surplusTokens(value, findModel("acme"));
  const addsUp = (a, b) => surplus(`${a}\n\n${b}`) === surplus(`${a}\n\n`) + surplus(b);
  t.equal(fc.check(fc.property(text, text, addsUp), { seed: 1, numRuns: 1000 }).counterexample, null);
});
