import { hash } from "node:crypto";
import t from "tap";
import { needsData, readData } from "../support/needs.js";
import { findAll } from "../support/provider-rules/media.js";
import { image, MODELS } from "./samples.js";
import { checkedWindows } from "./windows.js";

const STEPS = Number(process.env.STEPS ?? 70);

/** As Claude signs: over all that it was sent but cache marks and earlier thinking. */
function signatureAfter({ tools, system }, messages) {
  const bare = messages.map(({ role, content }) => [role, content.filter(({ type }) => type !== "thinking")]);
  return hash(
    "sha256",
    JSON.stringify([tools, system, bare], (key, value) => (key === "cache_control" ? undefined : value)),
  );
}

const thinking = (signature) => [{ type: "thinking", thinking: "Hm.", signature }];

/** Each model, and the reasoning that it puts on a reply. */
const TARGETS = [
  ["anthropic", "claude-fable-5-1", (request) => thinking(signatureAfter(request, request.messages))],
  ["anthropic", MODELS.anthropic, () => thinking("SIGNED")],
  [
    "bedrock",
    MODELS.bedrock,
    () => [{ reasoningContent: { reasoningText: { text: "Hm.", signature: "SIGNED" } } }],
  ],
  ["gemini", MODELS.gemini, () => [{ slot: "call", extra: { thoughtSignature: "SIGNED" } }]],
  [
    "openai-responses",
    "gpt-5.6",
    (_, n) => [{ type: "reasoning", id: `rs_${n}`, summary: [], encrypted_content: "SIGNED" }],
  ],
  ["openai-chat", "deepseek-reasoner", () => [{ reasoning_content: "SIGNED" }]],
  ["openai-chat", "mistral-large-latest"],
];

function roundsOf(messages) {
  const rounds = [];
  for (const message of messages) {
    if (message.role === "assistant" && rounds.at(-1)?.at(-1).role !== "assistant") rounds.push([]);
    rounds.at(-1)?.push(message);
  }
  return rounds;
}

function hasStaleThinking(request) {
  return request.messages.some(
    ({ content: [{ signature }] }, at) =>
      signature && signature !== signatureAfter(request, request.messages.slice(0, at)),
  );
}

for (const [format, model, reasoningOf] of TARGETS) {
  t.test(
    `${model}: a real loop with screenshots stays valid while it is folded and cut at 16k`,
    needsData(),
    async (t) => {
      const { open, step } = await checkedWindows(t);
      const tools = ["read", "bash", "edit", "write"].map((name) => ({ name }));
      const settings = {
        layout: "cache",
        folding: {},
        builtins: ["read_result"],
        budget: { contextTokens: 16_000, outputTokens: 1000 },
      };
      let window = await open({ format, model, tools, brief: "Port the selector.", ...settings });
      const faults = [];
      let [kept, folded] = [0, 0];
      for (const [n, [asked, ...rest]] of roundsOf(readData("conversations/coding.json"))
        .slice(0, STEPS)
        .entries()) {
        const reasoning = reasoningOf &&
          asked.toolCalls && { provider: format, blocks: reasoningOf(window.request, n) };
        const shown = rest.map((message) =>
          n % 7 === 3 && message.role === "tool" ? { ...message, attachments: [image] } : message,
        );
        window = await step(window.id, { messages: [{ ...asked, reasoning }, ...shown] });
        folded += window.receipt.folding.calls;
        if (!reasoning) continue;
        const [signature] = /SIGNED|[0-9a-f]{64}/.exec(JSON.stringify(reasoning));
        const { request } = window;
        const sent = findAll(request, (part) => Object.values(part).includes(signature)).length > 0;
        kept += Number(sent);
        if (signature === "SIGNED" ? !sent : hasStaleThinking(request)) faults.push(n);
      }
      t.strictSame(faults, []);
      t.ok(folded > 0 && (!reasoningOf || kept > STEPS / 3), `${kept} steps kept their reasoning`);
    },
  );
}
