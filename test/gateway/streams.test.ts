import t from "tap";
import { Listener } from "../../src/runtime/gateway/listener.js";
import { REPLIES } from "./replies.js";
import { WEATHER } from "./set-up.js";

function hear(format, text, size = Infinity) {
  const [listener, bytes] = [new Listener(format, 1e6), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += size) listener.add(bytes.subarray(at, at + size));
  return listener.heard();
}

const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join("");

for (const [format, replyOf] of Object.entries(REPLIES)) {
  t.test(`${format}: a stream says what the whole response does, and is broken before its end`, async (t) => {
    for (const reply of [{ text: "Snø i Tromsø" }, { calls: [WEATHER, { ...WEATHER, id: "call_b" }] }]) {
      const { whole, events } = replyOf(reply);
      const { messages, usage, finishReason } = await hear(format, JSON.stringify(whole));
      t.same([messages[0].content, messages[0].toolCalls?.length], [reply.text ?? "", reply.calls?.length]);
      t.hasStrict(await hear(format, events.join(""), 1), {
        ending: "complete",
        messages,
        usage,
        finishReason,
      });
      // Chat's usage and its mark of the end come after the reason, and some hosts send neither.
      const needed = events.length - (format === "openai-chat" ? 2 : 0);
      for (let sent = 1; sent < needed; sent++)
        t.not((await hear(format, events.slice(0, sent).join(""))).ending, "complete");
    }
  });
}

t.test(
  "Chat: tells calls apart by id where their index is the same, and follows the first choice",
  async (t) => {
    const call = (id, text) => ({
      choices: [
        { index: 0, delta: { tool_calls: [{ index: 0, id, function: { name: "f", arguments: text } }] } },
      ],
    });
    const other = { choices: [{ index: 1, delta: { content: "Other" } }] };
    const { messages } = await hear(
      "openai-chat",
      `${sse(call("a", "{"), other, call("", "}"), call("b", "{}"))}data: [DONE]`,
    );
    t.strictSame(messages, [
      {
        role: "assistant",
        content: "",
        toolCalls: ["a", "b"].map((id) => ({ id, name: "f", arguments: "{}" })),
      },
    ]);
  },
);

t.test("Anthropic: keeps signed thinking and exact numbers, and sees a paused turn", async (t) => {
  const delta = (index, delta) => ({ type: "content_block_delta", index, delta });
  const { messages, goesOn } = await hear(
    "anthropic",
    sse(
      {
        type: "content_block_start",
        index: 0,
        content_block: { type: "thinking", thinking: "", signature: "" },
      },
      ...["H", "m"].map((thinking) => delta(0, { type: "thinking_delta", thinking })),
      delta(0, { type: "signature_delta", signature: "s" }),
      {
        type: "content_block_start",
        index: 1,
        content_block: { type: "tool_use", id: "a", name: "f", input: {} },
      },
      delta(1, { type: "input_json_delta", partial_json: '{"n":9007199254740993}' }),
      { type: "message_delta", delta: { stop_reason: "pause_turn" } },
      { type: "message_stop" },
    ),
  );
  t.strictSame(messages[0].reasoning.blocks, [{ type: "thinking", thinking: "Hm", signature: "s" }]);
  t.same([messages[0].toolCalls[0].arguments, goesOn], ['{"n":9007199254740993}', true]);
});

t.test("Gemini: reads a stream that is a JSON list", async (t) => {
  const events = REPLIES.gemini({ text: "Hello" }).events.map((event) => event.slice("data:".length));
  t.has(await hear("gemini", `[${events}]`, 7), { ending: "complete", messages: [{ content: "Hello" }] });
});
