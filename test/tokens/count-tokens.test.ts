import t from "tap";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { Calibrations } from "../../src/runtime/usage/calibrations.js";
import { countTokens } from "../../src/runtime/usage/count-tokens.js";
import { Versions } from "../../src/runtime/apps/versions.js";
import { openStore } from "../../src/store/index.js";
import { findModel } from "../../src/tokens/models.js";

async function setUp(t) {
  const store = await openStore();
  t.teardown(() => store.close());
  const versions = new Versions(store, DEFAULT_LIMITS, Date.now);
  return { store, versions, calibrations: new Calibrations(store, Date.now) };
}

const hello = (model, more = {}) => ({
  format: "anthropic",
  request: { model, messages: [{ role: "user", content: "hello" }] },
  ...more,
});

t.test("counts with the body's model unless one is given, and needs no app", async (t) => {
  const runtime = await setUp(t);
  const count = (request) => countTokens(runtime, request);
  t.strictSame(await count(hello("claude-sonnet-4-5")), { inputTokens: 8, maxInputTokens: 20, warnings: [] });
  t.strictSame(await count(hello(undefined)), { inputTokens: 8, maxInputTokens: 8, warnings: [] });
  t.match(await count(hello("claude-sonnet-4-5", { model: "acme" })), {
    warnings: [{ code: "model-unknown" }],
  });
  await t.rejects(count(hello("acme", { app: "missing" })), { defect: "not-found" });
});

t.test("uses the models of the named app, else the caller's, else the default", async (t) => {
  const runtime = await setUp(t);
  for (const [app, tokens] of [
    ["default", 100],
    ["shop", 200],
  ]) {
    await runtime.versions.register(app, {
      models: { acme: { like: "gpt-4o", margin: { ratio: 1, tokens } } },
    });
  }
  const max = async (more, call) => (await countTokens(runtime, hello("acme", more), call)).maxInputTokens;
  t.same([await max(), await max({ app: "shop" }), await max({}, { onlyApp: "shop" })], [108, 208, 208]);
  await t.rejects(max({ app: "default" }, { onlyApp: "shop" }), { defect: "forbidden" });
});

t.test("applies what was reported, to another replica too", async (t) => {
  const runtime = await setUp(t);
  await runtime.calibrations.report("default", findModel("claude-sonnet-4-5"), 5000, 5750);
  const replica = { ...runtime, calibrations: new Calibrations(runtime.store, Date.now) };
  t.equal((await countTokens(replica, hello("claude-sonnet-4-5"))).inputTokens, 9);
});

t.test("says when the provider holds part of the prompt", async (t) => {
  const request = { model: "gpt-5", previous_response_id: "resp_1", input: "hello" };
  t.match(await countTokens(await setUp(t), { format: "openai-responses", request }), {
    inputTokens: 7,
    warnings: [{ code: "count-partial", message: /previous_response_id/ }],
  });
});

t.test("says what else a body will be billed for but does not hold", async (t) => {
  const runtime = await setUp(t);
  const user = (content) => [{ role: "user", content }];
  const image = (url) => user([{ type: "image_url", image_url: { url } }]);
  const deferred = { name: "find", input_schema: {}, defer_loading: true };
  const CASES = [
    [
      "anthropic",
      { messages: user("Hi"), tools: [{ type: "web_search_20250305", name: "web_search" }] },
      /"web_search"/,
    ],
    ["anthropic", { messages: user("Hi"), tools: [deferred] }, /deferred tools .*"find"/],
    ["anthropic", { messages: user("Hi"), mcp_servers: [{ name: "a" }] }, /"mcp_servers"/],
    ["anthropic", { messages: user("Hi"), mcp_servers: [] }],
    ["gemini", { contents: "Hi", tools: [{ googleSearch: {} }] }, /"googleSearch"/],
    ["gemini", { contents: [{ parts: [{ fileData: { fileUri: "gs://a/b.mp4" } }] }] }, /address or id/],
    ["openai-chat", { messages: image("https://example.com/a.png") }, /address or id/],
    ["openai-chat", { messages: image("data:image/png;base64,AAAA") }],
    ["openai-chat", { model: "gpt-4o-search-preview", messages: user("Hi") }, /searches for by itself/],
    ["openai-responses", { input: [{ type: "item_reference", id: "msg_1" }] }, /only by their id/],
    ["openai-responses", { input: "Hi", tools: [{ type: "custom", name: "sql" }] }],
  ];
  for (const [format, request, message] of CASES) {
    const { warnings } = await countTokens(runtime, { format, request });
    t.equal(warnings.length, message ? 1 : 0, JSON.stringify(request));
    if (message) t.match(warnings, [{ code: "count-partial", message }]);
  }
});
