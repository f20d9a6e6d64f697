import fc from "fast-check";
import t from "tap";
import { FIND, FORMATS, image, LLAMA, MODELS, pdf } from "./samples.js";
import { checkedWindows } from "./windows.js";

const oneOf = fc.constantFrom;
const few = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength });
const some = (fields, requiredKeys) => fc.record(fields, { requiredKeys, noNullPrototype: true });

const json = oneOf(
  "{}",
  '{ "2": 9007199254740993, "1": 1.0 }',
  '{"error":"\\u00e9"}',
  '{"a":"\\ud800"}',
  '{"a":',
  "[1]",
);
const text = fc.oneof(
  oneOf("", " ", "\n", "\0", "\ud800", "<|endoftext|>", "word ".repeat(150)),
  json,
  fc.string({ unit: "grapheme" }),
);
const id = oneOf("a", "b", "", "a.b", "a:b", "a_2", "é", "x".repeat(41), "x".repeat(70));
const name = oneOf("find", "notes.find", "1st", "__proto__", "查找", "n".repeat(70));

const anywhere = [image, pdf, { kind: "file", mediaType: "text/plain", data: btoa("notes") }];
const somewhere = [
  { kind: "image", url: "https://example.com/a.png" },
  { kind: "file", fileId: "file-1", provider: "openai-chat" },
  { kind: "file", mediaType: "audio/wav", data: "AAAA" },
];

const reasoning = oneOf(
  { provider: "anthropic", blocks: [{ type: "thinking", thinking: "Hm.", signature: "s" }] },
  { provider: "bedrock", blocks: [{ reasoningContent: { reasoningText: { text: "Hm.", signature: "s" } } }] },
  {
    provider: "gemini",
    blocks: [
      { text: "Hm.", thought: true },
      { slot: "call", extra: { thoughtSignature: "s" } },
    ],
  },
  { provider: "openai-responses", blocks: [{ type: "reasoning", id: "rs_1", summary: [] }] },
  { provider: "openai-chat", blocks: [{ reasoning_content: "Hm." }] },
  ...FORMATS.map((provider) => ({ provider, blocks: [{ stray: 1 }, { slot: "text", start: 0, end: 1 }] })),
);

/** Runs of messages in any order: calls with and without results, strays, blanks and repeated roles. */
function conversation(attachable) {
  const attachments = few(oneOf(...attachable), 2);
  const said = (role, more) =>
    some({ role: oneOf(role), content: text, name, attachments, ...more }, ["role", "content"]);
  const toolCalls = few(some({ id, name, arguments: text }, undefined), 3);
  const reply = said("assistant", { toolCalls, reasoning });
  const result = said("tool", { toolCallId: id, isError: fc.boolean() });
  const answered = fc
    .tuple(reply, toolCalls, result)
    .map(([asked, calls, answer]) => [
      { ...asked, toolCalls: calls },
      ...calls.toReversed().map((call) => ({ ...answer, toolCallId: call.id })),
    ]);
  const single = fc.oneof(said("user", {}), said("user", {}), reply, result).map((message) => [message]);
  return few(fc.oneof(single, single, answered), 7).map((runs) => runs.flat());
}

const OTHERS = [
  ["openai-chat", "mistral-large-latest"],
  ["openai-chat", "deepseek-reasoner"],
  ["openai-chat", "anthropic/claude-sonnet-4.5"],
  ["openai-responses", "gpt-5.6"],
  ["anthropic", "claude-fable-5-1"],
  ["bedrock", "us.amazon.nova-pro-v1:0"],
];
const TARGETS = [
  ...Object.entries(MODELS),
  ["bedrock", LLAMA],
  ["gemini", "gemini-2.5-flash"],
  ...OTHERS,
].map(([format, model]) => ({ format, model }));

const scenario = fc.record({
  history: conversation([...anywhere, ...somewhere]),
  brief: text,
  layout: oneOf("system", "cache"),
  tools: oneOf([], [FIND, { ...FIND, name: "notes.find" }]),
  contextTokens: oneOf(4_000, 12_000, 100_000),
  loop: conversation([...anywhere, ...somewhere]).filter((messages) => messages.length > 0),
  next: oneOf(...TARGETS),
});

for (const target of TARGETS) {
  t.test(
    `${target.format}, ${target.model}: any history gives a body that is taken and counted as its receipt says`,
    async (t) => {
      const { open, step } = await checkedWindows(t);
      let stepped = 0;
      const holds = async ({ contextTokens, loop, next, ...request }) => {
        const { id } = await open({ ...request, ...target, budget: { contextTokens, outputTokens: 100 } });
        try {
          await step(id, { messages: loop, ...next });
          stepped++;
        } catch (error) {
          if (error.defect !== "window-overflow") throw error;
        }
      };
      const numRuns = Number(process.env.RUNS ?? 40);
      await fc.assert(fc.asyncProperty(scenario, holds), {
        seed: 4 + TARGETS.indexOf(target),
        numRuns,
        includeErrorInReport: true,
      });
      t.ok(stepped > numRuns / 2, `${stepped} loops fitted`);
    },
  );
}
