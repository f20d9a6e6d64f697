import fc from "fast-check";
import t from "tap";
import { Defect } from "../../src/core/defect.js";
import { parseExact, stringifyExact } from "../../src/base/json.js";
import { PROVIDER_FORMATS } from "../../src/core/settings.js";
import { providerFor } from "../../src/providers/index.js";
import { findModel } from "../../src/tokens/models.js";
import { weigherFor } from "../../src/tokens/weigh.js";

function countBody(format, name, request) {
  const model = findModel(name, undefined, format);
  return providerFor(format).countRequest(request, model, weigherFor(model));
}

function writeBody(format, name, { system, tools, exchanges, context }) {
  const [provider, model] = [providerFor(format), findModel(name, undefined, format)];
  const write = (messages, current, context) =>
    provider.writeMessages(messages, { model, hasTools: tools.length > 0, current, context }).items;
  const written = provider.writeTools(tools, model).items;
  const plain = exchanges.map((messages, at) => write(messages, at === exchanges.length - 1));
  const messages = [...plain.slice(0, -1).flat(), ...write(exchanges.at(-1), true, context)];
  [messages[0]] = provider.markCache([messages[0]], model);
  const body = provider.writeBody({
    model,
    system,
    tools: written,
    messages,
    outputTokens: 99,
    cache: { key: "k" },
  });
  return { provider, model, written, plain, body };
}

const text = fc.constantFrom(
  "",
  " ",
  "Hi",
  "Order #W4923227 is 12.50",
  "Привет, 世界",
  "a_b.c\n\nNEXT",
  "<|endoftext|>",
);
const json = fc.constantFrom(
  "{}",
  '{ "b": 1.0, "2": [1, "x"] }',
  '{"id":12345678901234567890}',
  '{"a":',
  "[1]",
  "",
);
const calls = fc.array(fc.tuple(fc.constantFrom("find", "notes.search_all"), json, fc.oneof(text, json)), {
  maxLength: 3,
});
const exchange = fc.tuple(text, text, calls, fc.uuid()).map(([brief, said, made, id]) => {
  const toolCalls = made.map(([name, args], at) => ({ id: `${id}${at}`, name, arguments: args }));
  const results = toolCalls.map(({ id, name }, at) => ({
    role: "tool",
    toolCallId: id,
    name,
    content: made[at][2],
  }));
  const loop = made.length > 0 ? [{ role: "assistant", content: said, toolCalls }, ...results] : [];
  return [{ role: "user", content: brief }, ...loop];
});
const FIND = {
  name: "find",
  description: "Find notes.",
  inputSchema: {
    type: "object",
    properties: { 7: { type: "integer" }, where: { $ref: "#/$defs/Place" } },
    $defs: { Place: { type: "object", properties: { within: { $ref: "#/$defs/Place" } } } },
  },
};
const windows = fc.record({
  system: fc.constantFrom("Be kind.", "It is 09:41 on 2031-04-05. ПОМНИ."),
  tools: fc.subarray([FIND, { ...FIND, name: "notes.search_all", description: "" }]),
  exchanges: fc.array(exchange, { minLength: 1, maxLength: 3 }),
  context: fc.constantFrom(undefined, "Today is 2031-04-05."),
});
const names = fc.constantFrom(
  "gpt-4.1",
  "gpt-5",
  "claude-opus-4-8",
  "gemini-3-pro",
  "amazon.nova-pro-v1:0",
  "acme",
);

const KEYS =
  "role type content parts text tool_calls function name arguments input output source data tools schema parameters properties items anyOf $ref input_schema toolSpec inputSchema json toolUse toolResult functionCall functionResponse functionDeclarations args response image_url url __proto__".split(
    " ",
  );
const TYPES =
  "text tool tool_use tool_result image document thinking function function_call reasoning message #".split(
    " ",
  );
const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom(null, true, 1, ...TYPES),
    fc.array(tie("junk"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie("junk"), { maxKeys: 8 }),
  ),
}));
const FIELDS =
  "messages input contents system instructions systemInstruction tools toolConfig tool_choice response_format".split(
    " ",
  );

for (const format of PROVIDER_FORMATS) {
  t.test(`${format}: the parts add up to the body, before and after it is sent`, async (t) => {
    const addsUp = (name, window) => {
      const { provider, model, written, plain, body } = writeBody(format, name, window);
      const count = weigherFor(model);
      const sum =
        provider.countFrame(written, model, count) +
        provider.countSystem(count(window.system), model) +
        provider.countContext(count(window.context ?? ""), model) +
        plain.reduce((tokens, items) => tokens + provider.countMessages(items, model, count), 0);
      const sent = parseExact(stringifyExact(body));
      return (
        Number.isInteger(sum) &&
        sum === countBody(format, name, body) &&
        sum === countBody(format, name, sent)
      );
    };
    t.equal(fc.check(fc.property(names, windows, addsUp), { seed: 1, numRuns: 200 }).counterexample, null);
  });

  t.test(`${format}: any body gets a count or a defect`, async (t) => {
    const isCounted = (name, request) => {
      try {
        return Number.isInteger(countBody(format, name, request));
      } catch (error) {
        return error instanceof Defect && error.issues[0].path.startsWith("/request/");
      }
    };
    const bodies = fc.record(Object.fromEntries(FIELDS.map((field) => [field, junk])));
    t.equal(fc.check(fc.property(names, bodies, isCounted), { seed: 1, numRuns: 400 }).counterexample, null);
    t.throws(() => countBody(format, "acme", { query: "Hi" }), { defect: "request-invalid" });
  });
}

t.test("with no model, a message costs 4 and the request 3", async (t) => {
  const messages = ["system", "user", "assistant"].map((role) => ({ role, content: "hello world" }));
  t.equal(countBody("openai-chat", undefined, { messages }), 3 * (4 + 2) + 3);
});

const loop = (ids, args = '{"q":"tea"}') => [
  { role: "user", content: "Find it." },
  {
    role: "assistant",
    content: "",
    toolCalls: ids.map((id, at) => ({ id, name: "find_".repeat(at + 1), arguments: args })),
  },
  ...ids.map((id) => ({ role: "tool", toolCallId: id, name: "find", content: "One note." })),
];
const costOf = (format, name, messages, tools = [FIND]) =>
  countBody(format, name, writeBody(format, name, { system: "Be kind.", tools, exchanges: [messages] }).body);

t.test("Claude costs the same through any format that keeps its shape", async (t) => {
  const [direct, ...others] = ["anthropic", "bedrock", "openai-chat"].map((format) =>
    costOf(format, "claude-sonnet-4-5", loop(["a", "b"])),
  );
  t.ok(direct > 496 + 100, "the tool preamble is in it");
  t.strictSame(others, [direct, direct]);
});

t.test("arguments are counted, and call ids are not", async (t) => {
  for (const format of PROVIDER_FORMATS) {
    const plain = costOf(format, "gpt-4o", loop(["a", "b"]));
    t.equal(costOf(format, "gpt-4o", loop(["call_0", "call_0"])), plain);
    t.equal(costOf(format, "gpt-4o", loop(["a", "b"], `{"q":"tea${" tea".repeat(5000)}"}`)), plain + 10_000);
  }
});

t.test("sealed reasoning costs by its length, and is never tokenized", async (t) => {
  const sealed = "QUJD".repeat(1275);
  const ITEMS = {
    "openai-chat": { role: "assistant", reasoning_details: [{ data: sealed }] },
    "openai-responses": { type: "reasoning", summary: [], encrypted_content: sealed },
    anthropic: { content: [{ type: "thinking", thinking: "In short.", signature: sealed }] },
    gemini: { parts: [{ text: "", thoughtSignature: sealed }] },
    bedrock: { content: [{ reasoningContent: { redactedContent: sealed } }] },
  };
  for (const [format, item] of Object.entries(ITEMS)) {
    t.equal(
      providerFor(format).countMessages([item], findModel(undefined), (text) => text.length),
      1000,
      format,
    );
  }
});

t.test("survives references that double, and arguments too deep to write", async (t) => {
  const level = (at) => ({
    properties: { a: { $ref: `#/$defs/${at + 1}` }, b: { $ref: `#/$defs/${at + 1}` } },
  });
  const parameters = { $ref: "#/$defs/0", $defs: { ...Array.from({ length: 60 }, (_, at) => level(at)) } };
  const tool_calls = [
    { function: { name: "f", arguments: `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}` } },
  ];
  for (const name of ["gpt-4o", "gemini-3-pro"]) {
    const request = { messages: [{ role: "assistant", tool_calls }], tools: [{ name: "f", parameters }] };
    t.ok(countBody("openai-chat", name, request) < 500_000);
  }
});
