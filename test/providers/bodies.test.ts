import t from "tap";
import { providerFor } from "../../src/providers/index.js";
import { omit } from "../../src/providers/members.js";
import { findModel } from "../../src/tokens/models.js";
import { faultsIn } from "../support/provider-rules.js";
import { bodyOf, defectOf, FORMATS, LLAMA, LOOP, MODELS, modelOf, SCHEMA, user } from "./samples.js";

const about = { name: "find", description: "Find notes." };

const EXPECTED = {
  "openai-chat": {
    model: "gpt-4o",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Any notes on tea?" },
      {
        role: "assistant",
        content: "Looking.",
        tool_calls: [
          { id: "c1", type: "function", function: { name: "find", arguments: '{"query":"tea"}' } },
          { id: "c2", type: "function", function: { name: "find", arguments: "{}" } },
        ],
      },
      { role: "tool", tool_call_id: "c1", content: '{"hits":2}' },
      { role: "tool", tool_call_id: "c2", content: "No query." },
    ],
    tools: [{ type: "function", function: { ...about, parameters: SCHEMA } }],
    max_completion_tokens: 100,
  },
  "openai-responses": {
    model: "gpt-5",
    instructions: "Be brief.",
    input: [
      { role: "user", content: "Any notes on tea?" },
      { role: "assistant", content: "Looking." },
      { type: "function_call", call_id: "c1", name: "find", arguments: '{"query":"tea"}' },
      { type: "function_call", call_id: "c2", name: "find", arguments: "{}" },
      { type: "function_call_output", call_id: "c1", output: '{"hits":2}' },
      { type: "function_call_output", call_id: "c2", output: "No query." },
    ],
    tools: [{ type: "function", ...about, parameters: SCHEMA, strict: false }],
    max_output_tokens: 100,
  },
  anthropic: {
    model: "claude-sonnet-4-5",
    max_tokens: 100,
    tools: [{ ...about, input_schema: SCHEMA }],
    system: "Be brief.",
    messages: [
      { role: "user", content: [{ type: "text", text: "Any notes on tea?" }] },
      {
        role: "assistant",
        content: [
          { type: "text", text: "Looking." },
          { type: "tool_use", id: "c1", name: "find", input: { query: "tea" } },
          { type: "tool_use", id: "c2", name: "find", input: {} },
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "c1", content: '{"hits":2}' },
          { type: "tool_result", tool_use_id: "c2", content: "No query." },
        ],
      },
    ],
  },
  gemini: {
    systemInstruction: { parts: [{ text: "Be brief." }] },
    tools: [{ functionDeclarations: [{ ...about, parametersJsonSchema: SCHEMA }] }],
    contents: [
      { role: "user", parts: [{ text: "Any notes on tea?" }] },
      {
        role: "model",
        parts: [
          { text: "Looking." },
          {
            functionCall: { id: "c1", name: "find", args: { query: "tea" } },
            thoughtSignature: "c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I=",
          },
          { functionCall: { id: "c2", name: "find", args: {} } },
        ],
      },
      {
        role: "user",
        parts: [
          { functionResponse: { id: "c1", name: "find", response: { hits: 2 } } },
          { functionResponse: { id: "c2", name: "find", response: { output: "No query." } } },
        ],
      },
    ],
    generationConfig: { maxOutputTokens: 100 },
  },
  bedrock: {
    toolConfig: { tools: [{ toolSpec: { ...about, inputSchema: { json: SCHEMA } } }] },
    system: [{ text: "Be brief." }],
    messages: [
      { role: "user", content: [{ text: "Any notes on tea?" }] },
      {
        role: "assistant",
        content: [
          { text: "Looking." },
          { toolUse: { toolUseId: "c1", name: "find", input: { query: "tea" } } },
          { toolUse: { toolUseId: "c2", name: "find", input: {} } },
        ],
      },
      {
        role: "user",
        content: [
          { toolResult: { toolUseId: "c1", content: [{ text: '{"hits":2}' }] } },
          { toolResult: { toolUseId: "c2", content: [{ text: "No query." }] } },
        ],
      },
    ],
    inferenceConfig: { maxTokens: 100 },
  },
};

for (const format of FORMATS) {
  t.test(`${format}: writes a tool loop, and reads it back`, async (t) => {
    const body = EXPECTED[format];
    t.strictSame(bodyOf(format, LOOP), body);
    t.strictSame(faultsIn(format, body, MODELS[format]), []);

    const listed = (body.messages ?? body.input ?? body.contents).filter(({ role }) => role !== "system");
    const messages = providerFor(format).readMessages(listed, "");
    t.strictSame(
      messages.map((message) => omit(message, ["name", "reasoning"])),
      LOOP,
    );
  });

  t.test(`${format}: leaves out a model, system text and tools where there are none`, async (t) => {
    const parts = { model: findModel(undefined, undefined, format), system: "", tools: [], messages: [{}] };
    const keys = Object.keys(providerFor(format).writeBody({ ...parts, outputTokens: 100 }));
    t.equal(keys.length, 2, `only the messages and the output cap: ${keys}`);
  });
}

t.test("the cache layout marks the system text and the last block, or sends a key", async (t) => {
  const cached = (format) => bodyOf(format, [user("Hi")], { cache: { key: "k" }, context: "It is noon." });
  const cache_control = { type: "ephemeral" };
  const point = { cachePoint: { type: "default" } };

  t.strictSame(cached("anthropic").system, [{ type: "text", text: "Be brief.", cache_control }]);
  t.strictSame(cached("anthropic").messages[0].content, [
    { type: "text", text: "It is noon." },
    { type: "text", text: "Hi", cache_control },
  ]);
  t.strictSame(cached("bedrock").system, [{ text: "Be brief." }, point]);
  t.strictSame(cached("bedrock").messages[0].content, [{ text: "It is noon." }, { text: "Hi" }, point]);
  t.strictSame(cached("gemini").contents, [
    { role: "user", parts: [{ text: "It is noon." }, { text: "Hi" }] },
  ]);
  t.equal(cached("openai-chat").prompt_cache_key, "k");
  t.equal(cached("openai-responses").prompt_cache_key, "k");

  const item = { role: "user", content: [{ text: "Hi" }] };
  t.equal(providerFor("bedrock").markCache(item, modelOf("bedrock", LLAMA)), item, "Llama has no cache");
});

t.test("writes an output cap of 0 only for the provider that takes one", async (t) => {
  const bodyOf = (format) =>
    providerFor(format).writeBody({
      model: modelOf(format),
      system: "",
      tools: [],
      messages: [],
      outputTokens: 0,
    });
  t.equal(bodyOf("anthropic").max_tokens, 0);
  t.strictSame(Object.keys(bodyOf("openai-chat")), ["model", "messages"]);
  t.strictSame(Object.keys(bodyOf("gemini")), ["contents"]);
  t.strictSame(Object.keys(bodyOf("bedrock")), ["messages"]);
});

t.test("refuses an output cap that the Responses API would", async (t) => {
  const parts = { model: modelOf("openai-responses"), system: "", tools: [], messages: [], outputTokens: 15 };
  const defect = defectOf(() => providerFor("openai-responses").writeBody(parts));
  t.equal(defect.defect, "format-unsupported");
  t.equal(defect.issues[0].path, "/budget/outputTokens");
});
