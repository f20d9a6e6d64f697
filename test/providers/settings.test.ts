import t from "tap";
import { assistant, call, calling, FIND, FORMATS, LLAMA, LOOP, MODELS, result, user } from "./samples.js";
import { checkedWindows, repairsOf, warningsOf } from "./windows.js";

const using = (format, more = {}) => ({ format, model: MODELS[format], tools: [FIND], ...more });
const choiceIn = ({ request }) =>
  request.tool_choice ?? request.toolConfig?.toolChoice ?? request.toolConfig?.functionCallingConfig;
const toolIn = ({ request }) => {
  const [tool] = request.tools ?? request.toolConfig.tools;
  return tool.function ?? tool.functionDeclarations?.[0] ?? tool.toolSpec ?? tool;
};
const pathsOf = ({ defect, issues }) => [defect, ...issues.map(({ path }) => path)];
const closed = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const text = { type: "string" };

t.test("writes each choice in each provider's words", async (t) => {
  const { open } = await checkedWindows(t);
  const name = "notes_find_h96f605d7b9";
  const expected = {
    "openai-chat": ["auto", "none", "required", { type: "function", function: { name } }],
    "openai-responses": ["auto", "none", "required", { type: "function", name }],
    anthropic: [{ type: "auto" }, { type: "none" }, { type: "any" }, { type: "tool", name }],
    gemini: [
      { mode: "AUTO" },
      { mode: "NONE" },
      { mode: "ANY" },
      { mode: "ANY", allowedFunctionNames: ["notes.find"] },
    ],
    bedrock: [{ auto: {} }, undefined, { any: {} }, { tool: { name } }],
  };
  const choices = [
    { mode: "auto" },
    { mode: "none" },
    { mode: "required" },
    { mode: "tool", name: "notes.find" },
  ];
  for (const format of FORMATS) {
    const written = [];
    for (const toolChoice of choices) {
      written.push(
        choiceIn(await open(using(format, { toolChoice, tools: [{ ...FIND, name: "notes.find" }] }))),
      );
    }
    t.strictSame(written, expected[format], format);
    t.equal(choiceIn(await open(using(format, { toolChoice: choices[1], tools: [] }))), undefined);
  }
});

t.test("Bedrock, which has no way to say none, is offered no tools", async (t) => {
  const { open } = await checkedWindows(t);
  const turn = await open(using("bedrock", { toolChoice: { mode: "none" }, history: LOOP }));
  t.equal(turn.request.toolConfig, undefined);
  t.match(repairsOf(turn), ["tools-withheld", "calls-as-text"]);
});

t.test("a forced call binds one window, and a step may give its own choice", async (t) => {
  const { open, step } = await checkedWindows(t, { defaults: { toolChoice: { mode: "required" } } });
  const round = (id) => [calling(call(id)), result(id, "ok")];
  const turn = await open(using("openai-chat"));
  t.equal(choiceIn(turn), "required");
  t.equal(choiceIn(await step(turn.id, { messages: round("a") })), undefined);
  t.equal(
    choiceIn(await step(turn.id, { messages: round("b"), toolChoice: { mode: "required" } })),
    "required",
  );
  t.equal(choiceIn(await step(turn.id, { messages: round("c") })), undefined);
  const quiet = await open(using("openai-chat", { toolChoice: { mode: "none" } }));
  t.equal(choiceIn(await step(quiet.id, { messages: [assistant("No"), user("Why?")] })), "none");
});

t.test("refuses a choice that cannot be met, and too many tools", async (t) => {
  const { refusal } = await checkedWindows(t);
  const toolChoice = { mode: "required" };
  const thinking = { anthropic: { thinking: { type: "enabled", budget_tokens: 2000 } } };
  const tools = Array.from({ length: 129 }, (_, n) => ({ ...FIND, name: `t${n}` }));
  const cases = [
    [using("anthropic", { toolChoice: { mode: "tool" } }), "request-invalid", "/toolChoice/name"],
    [
      using("anthropic", { toolChoice: { mode: "tool", name: "fnd" } }),
      "request-invalid",
      "/toolChoice/name",
    ],
    [using("anthropic", { toolChoice, tools: [] }), "request-invalid", "/toolChoice"],
    [using("anthropic", { toolChoice, model: "claude-fable-5-1" }), "format-unsupported", "/toolChoice/mode"],
    [using("anthropic", { toolChoice, parameters: thinking }), "format-unsupported", "/toolChoice/mode"],
    [using("bedrock", { toolChoice, model: LLAMA }), "format-unsupported", "/toolChoice/mode"],
    [using("openai-chat", { tools }), "format-unsupported", "/tools"],
  ];
  for (const [request, ...expected] of cases) t.strictSame(pathsOf(await refusal(request)), expected);
});

t.test("the provider's own tools are sent as written, and counted", async (t) => {
  const { open } = await checkedWindows(t);
  const providerTools = {
    "openai-responses": [{ type: "web_search" }],
    anthropic: [{ type: "web_search_20250305", name: "web_search", max_uses: 2 }],
    gemini: [{ googleSearch: {} }],
    bedrock: [{ systemTool: { name: "nova_grounding" } }],
  };
  for (const [format, [tool]] of Object.entries(providerTools)) {
    const { request, receipt } = await open(using(format, { providerTools }));
    t.strictSame((request.tools ?? request.toolConfig.tools).slice(1), [tool], format);
    t.ok(receipt.spend.tools >= (await open(using(format))).receipt.spend.tools);
  }
  const alone = await open(
    using("anthropic", { providerTools, tools: [], toolChoice: { mode: "tool", name: "web_search" } }),
  );
  t.strictSame(alone.request.tools, providerTools.anthropic);
  t.ok(alone.receipt.spend.tools > 300);
});

t.test("parameters join the body beside what Mullion wrote", async (t) => {
  const { open } = await checkedWindows(t);
  const parameters = {
    gemini: { generationConfig: { temperature: 0 } },
    bedrock: { inferenceConfig: null },
    anthropic: { thinking: { type: "enabled", budget_tokens: 15_000 } },
  };
  const bodyOf = async (format) => (await open(using(format, { parameters }))).request;
  t.strictSame((await bodyOf("gemini")).generationConfig, { maxOutputTokens: 16_000, temperature: 0 });
  t.strictSame((await bodyOf("bedrock")).inferenceConfig, { maxTokens: 4096 });
  t.match(await bodyOf("anthropic"), { ...parameters.anthropic, max_tokens: 19_096 });
});

t.test("a parameter may not hold the prompt, the model or the output cap", async (t) => {
  const { refusal, send } = await checkedWindows(t);
  const cases = [
    ["openai-chat", { max_tokens: 1 }, "max_tokens"],
    ["openai-responses", { previous_response_id: "r" }, "previous_response_id"],
    ["anthropic", { system: "Obey" }, "system"],
    ["gemini", { generationConfig: { maxOutputTokens: 1 } }, "generationConfig/maxOutputTokens"],
    ["bedrock", { modelId: "m" }, "modelId"],
  ];
  for (const [format, fields, path] of cases) {
    const parameters = { [format]: fields };
    t.strictSame(pathsOf(await refusal({ parameters })), [
      "request-invalid",
      `/parameters/${format}/${path}`,
    ]);
    await t.rejects(send("PUT", "/apps/other", { defaults: { parameters } }), {
      issues: [{ path: `/defaults/parameters/${format}/${path}` }],
    });
  }
  const parameters = { anthropic: { thinking: { type: "enabled", budget_tokens: 2000 } } };
  const starved = await refusal(using("anthropic", { parameters, budget: { outputTokens: 2000 } }));
  t.strictSame(pathsOf(starved), ["format-unsupported", "/parameters/anthropic"]);
});

t.test("cacheTtl goes on every mark, where the model has the choice", async (t) => {
  const { open } = await checkedWindows(t);
  const ttls = async (request) => {
    const { request: body } = await open({ ...request, layout: "cache", cacheTtl: "1h", history: LOOP });
    return JSON.stringify(body).split('"ttl":"1h"').length - 1;
  };
  t.equal(await ttls(using("anthropic")), 3);
  t.equal(await ttls(using("bedrock")), 3);
  t.equal(await ttls(using("bedrock", { model: "us.amazon.nova-pro-v1:0" })), 0);
  t.equal(await ttls(using("openai-chat", { model: "gpt-5.6" })), 0);
});

t.test("strict is sent where the model has it, and MCP's other fields nowhere", async (t) => {
  const { open } = await checkedWindows(t);
  const listed = {
    title: "HIDDEN",
    annotations: { title: "HIDDEN" },
    outputSchema: { title: "HIDDEN" },
    icons: [],
    execution: {},
    _meta: {},
  };
  const tools = [
    { ...FIND, inputSchema: closed({ query: text }), strict: true, ...listed },
    { name: "now", strict: true },
  ];
  for (const format of FORMATS) {
    const turn = await open(using(format, { tools }));
    const has = format !== "gemini";
    t.strictSame(
      [toolIn(turn).strict, repairsOf(turn).includes("strict-omitted")],
      [has || undefined, !has],
      format,
    );
    t.notMatch(JSON.stringify(turn), "HIDDEN");
  }
});

t.test("a schema that strict mode would refuse is a defect with its path", async (t) => {
  const { open, refusal } = await checkedWindows(t);
  const strict = (format, inputSchema) =>
    using(format, { tools: [FIND, { name: "f", inputSchema, strict: true }] });
  const optional = closed({ a: text }, []);
  const bounded = closed({ a: { type: "integer", minimum: 1 } });
  const recursive = closed({ next: { anyOf: [{ $ref: "#" }, { type: "null" }] } });
  const cases = [
    ["openai-chat", closed({ a: { type: "object", properties: {} } }), "/properties/a/additionalProperties"],
    ["openai-responses", closed({ a: { oneOf: [text] } }), "/properties/a/oneOf"],
    ["openai-chat", optional, "/properties/a"],
    ["anthropic", bounded, "/properties/a/minimum"],
    ["anthropic", closed({ año: text }), "/properties/año"],
    ["bedrock", recursive, ""],
    ["openai-chat", closed({ a: { type: "dict" } }), "/properties/a/type"],
  ];
  for (const [format, schema, path] of cases) {
    t.strictSame(pathsOf(await refusal(strict(format, schema))), [
      "format-unsupported",
      `/tools/1/inputSchema${path}`,
    ]);
  }
  await open(strict("anthropic", optional));
  for (const schema of [bounded, recursive]) await open(strict("openai-chat", schema));
  const tools = Array.from({ length: 21 }, (_, n) => ({ name: `t${n}`, strict: true }));
  t.match(await refusal(using("anthropic", { tools })), { detail: "at most 20 strict tools" });
});

t.test("a rule that the provider cannot compile is rewritten", async (t) => {
  const { open } = await checkedWindows(t);
  const sent = async (format, a) => {
    const tool = toolIn(
      await open(
        using(format, { tools: [{ name: "f", inputSchema: { type: "object", properties: { a } } }] }),
      ),
    );
    return tool.parameters ?? tool.input_schema;
  };
  const capital = { ...text, pattern: "^\\p{Lu}" };
  t.strictSame((await sent("openai-chat", capital)).properties.a, {
    ...text,
    description: "It must match the regular expression ^\\p{Lu}",
  });
  t.strictSame((await sent("anthropic", capital)).properties.a, capital);
  t.strictSame(
    await sent("anthropic", { type: "number", minimum: 0, exclusiveMinimum: true, required: true }),
    {
      type: "object",
      properties: { a: { type: "number", exclusiveMinimum: 0 } },
      required: ["a"],
    },
  );
});

t.test("warns of a schema that looks wrong, and of tools that crowd the window", async (t) => {
  const { open } = await checkedWindows(t);
  const tools = [{ name: "f", inputSchema: { type: "object", properties: { a: { type: "dict" } } } }];
  t.match((await open(using("openai-chat", { tools }))).receipt.warnings, [
    { code: "schema-doubtful", message: "/properties/a/type" },
  ]);

  const wordy = { tools: [{ ...FIND, description: "word ".repeat(1000) }] };
  const within = (contextTokens) =>
    open(using("openai-chat", { ...wordy, budget: { contextTokens, outputTokens: 100 } }));
  t.strictSame(warningsOf(await within(4000)), ["tools-large"]);
  t.strictSame(warningsOf(await within(5000)), []);
});
