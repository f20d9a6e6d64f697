import { join } from "node:path";
import { calcPrice, extractUsage, findProvider } from "@pydantic/genai-prices";
import t from "tap";
import { readLines } from "../../bench/vocabularies/samples.js";
import { readUsage } from "../../src/providers/counting/usage.js";
import { findModel } from "../../src/tokens/models.js";
import { costOf } from "../../src/tokens/prices.js";
import { dataDir, needsData } from "../support/needs.js";

const AT = Date.parse("2026-09-01");
const cost = (name, usage, format) => costOf(usage, findModel(name, undefined, format), AT);
const MAKERS = {
  "openai.com": "openai",
  "anthropic.com": "anthropic",
  "googleapis.com": "google",
  "amazonaws.com": "aws",
};
const FLAVOURS = { "openai-chat": "chat", "openai-responses": "responses" };

t.test("reads and prices recorded responses as the price library does", needsData(), async (t) => {
  const differing = [];
  let compared = 0;
  for (const { source, vendor, format, model, response } of readLines(join(dataDir, "calls.jsonl"))) {
    const [providerId, usage] = [MAKERS[vendor], readUsage(format, response)];
    if (!providerId || !usage || (providerId === "google") !== (format === "gemini")) continue;
    const theirs = extractUsage(findProvider({ providerId }), response, FLAVOURS[format]).usage;
    // Sound is priced as text here, and the library does not count the searches of a Responses call.
    if (theirs.input_audio_tokens || (usage.webSearches && format !== "anthropic")) continue;
    const price = calcPrice(theirs, model, { providerId, timestamp: new Date(AT) })?.total_price;
    const ours = [
      usage.inputTokens,
      usage.outputTokens,
      usage.cachedTokens ?? 0,
      cost(model, usage, format)?.toFixed(9),
    ];
    const expected = [
      theirs.input_tokens,
      theirs.output_tokens ?? 0,
      theirs.cache_read_tokens ?? 0,
      price?.toFixed(9),
    ];
    if (String(ours) !== String(expected)) differing.push({ source, ours, expected });
    compared++;
  }
  t.strictSame(differing, []);
  t.ok(compared > 500);
});

t.test("reads what hosts and SDKs write in their own ways", async (t) => {
  t.strictSame(readUsage("gemini", { usage_metadata: { prompt_token_count: 9, thoughts_token_count: 4 } }), {
    inputTokens: 9,
    outputTokens: 4,
    reasoningTokens: 4,
  });
  const chat = { prompt_tokens: 35, completion_tokens: 12, total_tokens: 109, num_cached_tokens: 32 };
  t.strictSame(readUsage("openai-chat", { usage: chat }), {
    inputTokens: 35,
    outputTokens: 74,
    cachedTokens: 32,
    reasoningTokens: 62,
  });
  const iterations = [
    { type: "compaction", input_tokens: 900, output_tokens: 30 },
    { type: "message", input_tokens: 50 },
  ];
  t.strictSame(readUsage("anthropic", { usage: { input_tokens: 50, output_tokens: 5, iterations } }), {
    inputTokens: 950,
    outputTokens: 35,
  });
  for (const response of [
    null,
    "text",
    { usage: null },
    { usage: { inputTokens: -1 } },
    { usage: { inputTokens: "7" } },
  ]) {
    t.equal(readUsage("bedrock", response), undefined);
  }
});

t.test("prices tiers and the cache, and guesses nothing", async (t) => {
  const dollars = (...call) => cost(...call)?.toFixed(4);
  t.equal(dollars("claude-sonnet-4-5", { inputTokens: 200_000 }), "0.6000");
  t.equal(dollars("claude-sonnet-4-5", { inputTokens: 300_000, cachedTokens: 100_000 }), "1.2600");
  t.equal(
    dollars("claude-sonnet-4-5", { inputTokens: 1000, cacheWriteTokens: 1000, cacheWriteHourTokens: 1000 }),
    "0.0060",
  );
  t.equal(dollars("models/gemini-2.5-pro", { inputTokens: 100_000 }), "0.1250");
  t.equal(dollars("us.anthropic.claude-sonnet-4-5-20250929-v1:0", { inputTokens: 100_000 }), "0.3300");
  for (const name of [undefined, "gpt-4o-of-my-own", "openai/gpt-4o", "llama3.1:8b"]) {
    t.equal(cost(name, { inputTokens: 1000 }), undefined, String(name));
  }
  t.equal(costOf({ inputTokens: 1000 }, findModel("mine", { mine: { like: "gpt-4o" } }), AT), undefined);
});
