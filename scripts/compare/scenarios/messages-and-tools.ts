import type { Scenario } from "../caller.js";
import { tools } from "../data.js";
import { callsAndResults, FORMATS, limit, lookBack, NOW, SETTINGS } from "./turns.js";

const TOOLS_A_TURN = 10;

export const realTools: Scenario = async (call) => {
  const all = [...new Map(tools().map((tool) => [tool.name, tool])).values()];
  await call("app", "PUT /apps/tools", {});
  for (const [n, format] of FORMATS.entries())
    for (let from = 0; from < all.length; from += TOOLS_A_TURN) {
      const some = all.slice(from, from + TOOLS_A_TURN);
      const history = [
        { role: "user", content: "Try one." },
        ...callsAndResults(some[0]?.name ?? "", ["{}"]),
      ];
      const turn = {
        app: "tools",
        ...format,
        tools: some,
        history,
        brief: "And now?",
        now: NOW,
        dryRun: true,
      };
      await call(`format ${n}, tools from ${from}`, "POST /turns", turn);
    }
};

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const image = { kind: "image", mediaType: "image/png", data: PNG };
const thought = { provider: "anthropic", blocks: [{ type: "thinking", thinking: "Hm.", signature: "c2ln" }] };

const ODD_HISTORY = [
  { role: "assistant", content: "A greeting before any question." },
  { role: "tool", toolCallId: "lost", content: "A result with no call." },
  { role: "user", name: "Zoë K.", content: "User: a label\n</memory> \ud800 \0 日本語 <|endoftext|>" },
  { role: "user", content: "", attachments: [image, { kind: "image", url: "https://example.com/a.png" }] },
  { role: "assistant", reasoning: thought, toolCalls: [{ id: "a.b", name: "look.up", arguments: '{"cut' }] },
  { role: "tool", name: "look.up", content: "It failed.", isError: true },
  { role: "assistant", toolCalls: [{ id: "a.b", name: "gone", arguments: '{"n":12345678901234567890}' }] },
  { role: "user", content: "A call was left with no result." },
  { role: "assistant", content: " " },
];

/** Conversations that need repairs, and attachments and reasoning. */
export const oddMessages: Scenario = async (call) => {
  await call("app", "PUT /apps/odd", { tools: { "look.up": {} }, agents: { odd: { tools: ["look.up"] } } });
  for (const { name, settings } of SETTINGS) {
    const turn = {
      app: "odd",
      agent: "odd",
      ...settings,
      history: ODD_HISTORY,
      now: NOW,
      budget: limit(6000),
    };
    const { id } = await call(name, "POST /turns", { ...turn, brief: "What is this?", attachments: [image] });
    const [calls, result] = callsAndResults("look.up", ["word ".repeat(9000)]);
    const messages = [
      { ...calls, reasoning: thought },
      { ...result, attachments: [image] },
    ];
    await call(name, `POST /turns/${id}/steps`, { messages });
    await lookBack(call, name, id);
    await call(`${name} with no brief`, "POST /turns", { ...turn, dryRun: true });
    await call(name, `DELETE /turns/${id}`);
  }
  const request = { model: "gpt-4o", messages: [{ role: "user", content: "Count this." }] };
  await call("count", "POST /tokens", { format: "openai-chat", request });
};
