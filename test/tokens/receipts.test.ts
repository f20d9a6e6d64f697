import t from "tap";
import { parseExact } from "../../src/base/json.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { countTokens } from "../../src/runtime/usage/count-tokens.js";
import { finishTurn, openTurn, stepTurn } from "../../src/runtime/turns/index.js";
import { openStore } from "../../src/store/index.js";

const store = await openStore();
t.teardown(() => store.close());
const runtime = startRuntime({ store });
await runtime.versions.register("default", {});

const TURN = {
  brief: "Где заказ #W4923227?",
  documents: [{ title: "ORDERS", text: "order_id,total\n4923227,1204.50\n\nशुक्रिया" }],
  history: [
    { role: "assistant", content: "Hello!" },
    { role: "user", content: "My id is 77120." },
    { role: "assistant", content: "Noted." },
  ],
  tools: [{ name: "orders.find", description: "Find an order.", inputSchema: { type: "object" } }],
};
const LOOP = [
  {
    role: "assistant",
    content: "",
    toolCalls: [{ id: "c", name: "orders.find", arguments: '{ "id": 4923227 }' }],
  },
  { role: "tool", toolCallId: "c", content: '{"state": "sent", "parcel": 12345678901234567890}' },
];

for (const [format, model] of [
  ["openai-chat", "gpt-4o"],
  ["openai-chat", "claude-opus-4-8"],
  ["openai-responses", "gpt-5"],
  ["openai-responses", "gpt-4o"],
  ["anthropic", "claude-sonnet-4-5"],
  ["gemini", "gemini-3-pro-preview"],
  ["bedrock", "us.amazon.nova-pro-v1:0"],
  ["bedrock", "acme"],
  ["gemini", undefined],
  ["bedrock", undefined],
]) {
  t.test(`a receipt is the count of its own body: ${model} through ${format}`, async (t) => {
    for (const layout of ["system", "cache"]) {
      const opened = await openTurn(runtime, { ...TURN, format, model, layout });
      for (const { json } of [opened, await stepTurn(runtime, opened.id, { messages: LOOP })]) {
        const { request, receipt } = parseExact(json);
        const { inputTokens, maxInputTokens } = await countTokens(runtime, { format, model, request });
        t.match(receipt, { inputTokens, maxInputTokens }, layout);
      }
    }
  });
}

t.test("reported usage moves later receipts to the bill", async (t) => {
  const open = () => openTurn(runtime, { ...TURN, format: "anthropic", model: "claude-haiku-4-5" });
  const billed = Math.round((await open()).receipt.inputTokens * 1.3);
  for (let turn = 0; turn < 3; turn++)
    await finishTurn(runtime, (await open()).id, { usage: { inputTokens: billed } });
  t.ok(Math.abs((await open()).receipt.inputTokens / billed - 1) < 0.02);
});

t.test("usage that sums several passes, or that only a response gave, does not calibrate", async (t) => {
  const open = (more) =>
    openTurn(runtime, { ...TURN, format: "anthropic", model: "claude-opus-4-6", ...more });
  const usage = { inputTokens: Math.round((await open()).receipt.inputTokens * 1.5) };
  const reply = (content, more) => ({
    format: "anthropic",
    messages: [{ role: "assistant", content, ...more }],
  });
  const searched = [
    { type: "server_tool_use", id: "s", name: "web_search", input: { query: "order" } },
    { type: "web_search_tool_result", tool_use_id: "s", content: [] },
    { type: "text", text: "Sent." },
  ];
  t.match(await finishTurn(runtime, (await open()).id, { usage, providerMessages: reply(searched) }), {
    warnings: [{ code: "usage-ignored", message: /several passes/ }],
  });
  const whole = reply("Sent.", { usage: { input_tokens: usage.inputTokens } });
  await finishTurn(runtime, (await open()).id, { providerMessages: whole });

  const searching = await open({
    providerTools: { anthropic: [{ type: "web_search_20250305", name: "web_search" }] },
  });
  t.match(searching.receipt.warnings, [{ code: "count-partial" }]);
  await finishTurn(runtime, searching.id, { usage });
  t.equal((await open()).receipt.calibration, 1);
});
