import t from "tap";
import { assistant, call, calling, FIND, image, LOOP, pdf, result, user } from "./samples.js";
import { checkedWindows, repairsOf, warningsOf } from "./windows.js";

const chat = (model, more = {}) => ({ format: "openai-chat", model, ...more });
const rolesOf = ({ request }) => (request.messages ?? request.contents).map(({ role }) => role);
const BREAKPOINT = { prompt_cache_breakpoint: { mode: "explicit" } };
const PAST = [user("One"), assistant("Yes"), user("Two"), assistant("Yes"), user("Three"), assistant("Yes")];

t.test("GPT-5.6 and later get breakpoints, and earlier models none", async (t) => {
  const { open } = await checkedWindows(t);
  const marked = (items) =>
    items.flatMap(({ content }, at) => (content.at(-1).prompt_cache_breakpoint ? [at] : []));
  const cached = { layout: "cache", history: PAST };

  const { request } = await open({ format: "openai-responses", model: "gpt-5.6-sol", ...cached });
  t.equal(request.instructions, undefined);
  t.match(request.input[0], { role: "developer", content: [{ type: "input_text", ...BREAKPOINT }] });
  t.strictSame(marked(request.input), [0, 3, 5, 7], "nothing that the model wrote can be marked");
  t.strictSame(marked((await open(chat("gpt-6-luna", cached))).request.messages), [0, 4, 6, 7]);
  t.strictSame(marked((await open(chat("gpt-5-2025-08-07", cached))).request.messages), []);
});

t.test("GPT-5.6 takes tools through Chat only without reasoning", async (t) => {
  const { open } = await checkedWindows(t);
  const { request, receipt } = await open(chat("gpt-5.6", { tools: [FIND] }));
  t.equal(request.reasoning_effort, "none");
  t.match(receipt.warnings, [{ code: "reasoning-off", message: "Responses" }]);
  t.equal((await open(chat("gpt-5.6"))).request.reasoning_effort, undefined);
  const chosen = { tools: [FIND], parameters: { "openai-chat": { reasoning_effort: "none" } } };
  t.strictSame(warningsOf(await open(chat("gpt-5.6", chosen))), []);
});

t.test("the output cap leaves room to think, and never passes the model's maximum", async (t) => {
  const { open } = await checkedWindows(t);
  const capOf = async (model, budget) => (await open(chat(model, { budget }))).request.max_completion_tokens;
  for (const model of ["gpt-5", "o3", "gemini-2.5-pro", "claude-opus-5", "deepseek-reasoner"]) {
    t.equal(await capOf(model), 16_000, model);
  }
  t.equal(await capOf("gpt-4o"), 4096);
  t.equal(await capOf("gpt-5", { contextTokens: 20_000 }), 4096);
  t.equal(await capOf("gpt-5", { outputTokens: 500 }), 500);

  const lowered = await open(chat("gpt-4o", { budget: { outputTokens: 50_000 } }));
  t.match(lowered, {
    request: { max_completion_tokens: 16_384 },
    receipt: { limitTokens: 128_000 - 16_384 },
  });
  t.strictSame(warningsOf(lowered), ["output-lowered"]);
});

t.test("a reply that stopped at the cap is a warning", async (t) => {
  const { open, step, finish } = await checkedWindows(t);
  const text = [{ text: "Tea is" }];
  const stopped = {
    "openai-chat": { choices: [{ finish_reason: "length", message: assistant("Tea is") }] },
    "openai-responses": {
      incomplete_details: { reason: "max_output_tokens" },
      output: [assistant("Tea is")],
    },
    anthropic: { ...assistant("Tea is"), stop_reason: "max_tokens" },
    gemini: { candidates: [{ finishReason: "MAX_TOKENS", content: { role: "model", parts: text } }] },
    bedrock: { stopReason: "max_tokens", output: { message: assistant(text) } },
  };
  for (const [format, response] of Object.entries(stopped)) {
    const { id } = await open(chat("gpt-4o"));
    const providerMessages = { format, messages: [response] };
    t.strictSame(warningsOf(await step(id, { providerMessages })), ["reply-truncated"], format);
    t.match((await finish(id, { providerMessages })).warnings, [{ code: "reply-truncated" }]);
  }
});

t.test("a model with no system text reads it as the first user turn", async (t) => {
  const { open } = await checkedWindows(t);
  const gemma = await open({ format: "gemini", model: "gemma-3-27b-it", history: PAST });
  t.strictSame(gemma.request.contents[0], { role: "user", parts: [{ text: gemma.system }] });
  t.strictSame(repairsOf(gemma), ["system-as-user"]);
  const mini = await open(chat("o1-mini"));
  t.strictSame(mini.request.messages, [user(mini.system), user("Hi")]);
});

t.test("only the newest Claude loses its thinking when the prompt before it changes", async (t) => {
  const { open, step } = await checkedWindows(t);
  const thought = { type: "thinking", thinking: "Hm.", signature: "s" };
  const blocks = [
    thought,
    { type: "server_tool_use", id: "s1" },
    { type: "web_search_tool_result", tool_use_id: "s1" },
  ];
  const history = [user("word ".repeat(1500)), assistant("Yes")];
  const afterEviction = async (model) => {
    const budget = { contextTokens: 4000, outputTokens: 100 };
    const { id, receipt } = await open({ format: "anthropic", model, history, tools: [FIND], budget });
    const asked = { ...calling(call("c1")), reasoning: { provider: "anthropic", blocks } };
    const next = await step(id, { messages: [asked, result("c1", "more ".repeat(1500))] });
    t.strictSame([receipt.history.dropped, next.receipt.cache.brokenBy !== null], [0, true]);
    return next.request.messages.at(-2).content.slice(0, -1);
  };
  t.strictSame(await afterEviction("claude-sonnet-4-5"), blocks);
  t.strictSame(await afterEviction("claude-fable-5"), blocks);
  t.strictSame(await afterEviction("claude-fable-5-1"), blocks.slice(1));
});

t.test("nothing counts as reused under Claude's least cached length", async (t) => {
  const { open, step } = await checkedWindows(t);
  const reused = async (model) => {
    const { id } = await open({ format: "anthropic", model, layout: "cache", brief: "word ".repeat(2000) });
    return (await step(id, { messages: [assistant("Yes"), user("More")] })).receipt.cache.reusedTokens;
  };
  t.ok((await reused("claude-sonnet-4-5")) > 2000);
  t.equal(await reused("claude-haiku-4-5"), 0);
});

t.test("Claude and Gemini 3 through Chat keep their marks and signatures", async (t) => {
  const { open, step } = await checkedWindows(t);
  const claude = await open(chat("anthropic/claude-sonnet-4.5", { layout: "cache", cacheTtl: "1h" }));
  for (const { content } of claude.request.messages) {
    t.strictSame(content.at(-1).cache_control, { type: "ephemeral", ttl: "1h" });
  }

  const gemini = chat("gemini-3-flash-preview", { tools: [FIND] });
  const unsigned = await step((await open(gemini)).id, { messages: LOOP.slice(1) });
  t.strictSame(
    unsigned.request.messages[2].tool_calls.map((each) => each.extra_content?.google.thought_signature),
    ["skip_thought_signature_validator", undefined],
  );
  const messages = structuredClone(unsigned.request.messages.slice(1));
  messages[1].tool_calls[0].extra_content.google.thought_signature = "its own";
  const later = await open({ ...gemini, providerHistory: { format: "openai-chat", messages } });
  t.strictSame(later.request.messages.slice(1, -1), messages);
});

t.test("DeepSeek gets its reasoning back in every later turn that has tools", async (t) => {
  const { open } = await checkedWindows(t);
  const messages = [
    user("One"),
    assistant("Yes", { reasoning_content: "Hm." }),
    user("Two"),
    assistant("No"),
  ];
  const reasoningIn = async (model, tools) => {
    const { request } = await open(
      chat(model, { tools, providerHistory: { format: "openai-chat", messages } }),
    );
    return [request.messages[2].reasoning_content, request.messages[4].reasoning_content];
  };
  t.strictSame(await reasoningIn("deepseek-reasoner", [FIND]), ["Hm.", ""]);
  t.strictSame(await reasoningIn("deepseek-reasoner", []), [undefined, undefined]);
  t.strictSame(await reasoningIn("gpt-4o", [FIND]), [undefined, undefined]);
});

t.test("Mistral gets its own cap, ids, order and parts", async (t) => {
  const { open, step } = await checkedWindows(t);
  const turn = await open(chat("mistral-large-latest", { history: LOOP, tools: [FIND], attachments: [pdf] }));
  t.equal(turn.request.max_tokens, 4096);
  t.strictSame(rolesOf(turn), ["system", "user", "assistant", "tool", "tool", "assistant", "user"]);
  t.match(turn.request.messages.at(-1).content[1], { type: "document_url", document_name: "paper.pdf" });

  const content = [
    { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
    { type: "text", text: "Wait." },
  ];
  const tool_calls = [{ id: "6SmIVvgTb", type: "function", function: { name: "find", arguments: "{}" } }];
  const reply = { role: "assistant", content, tool_calls };
  const providerMessages = { format: "openai-chat", messages: [reply] };
  const { request } = await step(turn.id, { providerMessages, messages: [result("6SmIVvgTb", "None")] });
  t.strictSame(request.messages.at(-2), reply);
});

t.test("Ollama gets max_tokens, and a warning until its window is given", async (t) => {
  const { unchecked } = await checkedWindows(t, { models: { "llama3.1:8b": { contextTokens: 32_000 } } });
  const seen = async (model, budget) => {
    const turn = await unchecked(chat(model, { budget }));
    return ["max_tokens" in turn.request, warningsOf(turn).includes("window-unknown")];
  };
  for (const model of ["qwen3:0.6b", "gpt-oss:20b", "llama3.2"])
    t.strictSame(await seen(model), [true, true], model);
  t.strictSame(await seen("qwen3:0.6b", { contextTokens: 8000 }), [true, false]);
  t.strictSame(await seen("llama3.1:8b"), [true, false]);
  for (const model of ["ft:gpt-4o:acme::a1", "google/gemini-2.0-flash-exp:free", "openai.gpt-oss-120b-1:0"]) {
    t.strictSame(await seen(model), [false, false], model);
  }
});

t.test("Nova takes a mark only after text, and no unsigned reasoning", async (t) => {
  const { open, step } = await checkedWindows(t);
  const nova = { format: "bedrock", model: "us.amazon.nova-pro-v1:0", layout: "cache", tools: [FIND] };
  const marks = ({ request }) =>
    request.messages.map(({ content }) => content.findIndex((block) => block.cachePoint));
  t.strictSame(marks(await open({ ...nova, attachments: [image] })), [2], "after the context and the brief");

  const blocks = [{ reasoningContent: { reasoningText: { text: "Hm." } } }];
  const asked = assistant("Looking.", {
    toolCalls: [call("c1")],
    reasoning: { provider: "bedrock", blocks },
  });
  const next = await step((await open(nova)).id, { messages: [asked, result("c1", "None")] });
  t.strictSame(marks(next), [-1, 1, -1]);
  t.strictSame(repairsOf(next), ["reasoning-omitted"]);
});

t.test("Gemini takes two user turns in a row", async (t) => {
  const { open } = await checkedWindows(t);
  const turn = await open({ format: "gemini", model: "gemini-2.5-flash", history: [user("One"), ...LOOP] });
  t.strictSame([rolesOf(turn), repairsOf(turn)], [["user", "user", "model", "user", "user"], []]);
});

t.test("more calls than a message may hold are sent in rounds", async (t) => {
  const { open, step } = await checkedWindows(t);
  const calls = Array.from({ length: 130 }, (_, n) => call(`c${n}`));
  const messages = [
    assistant("All of them.", { toolCalls: calls }),
    ...calls.map(({ id }) => result(id, "ok")),
  ];
  const { request } = await step((await open(chat("gpt-4o"))).id, { messages });
  const rounds = request.messages.filter(({ role }) => role === "assistant");
  t.strictSame(
    rounds.map(({ content, tool_calls }) => [content, tool_calls.length]),
    [
      ["All of them.", 128],
      [null, 2],
    ],
  );
});

t.test("a definition's row overrides the rules", async (t) => {
  const models = {
    "house-*": { like: "mistral-large-latest" },
    "gpt-4o": { body: { outputField: "max_tokens", maxOutputTokens: 1000, systemText: false } },
    profile: { traits: ["cache-marks"] },
    "us.amazon.nova-pro-v1:0": { traits: [] },
  };
  const { unchecked } = await checkedWindows(t, { models });
  t.equal((await unchecked(chat("house-1"))).request.max_tokens, 4096);
  const own = await unchecked(chat("gpt-4o"));
  t.strictSame([own.request.max_tokens, rolesOf(own)], [1000, ["user", "user"]]);
  const systemBlocks = async (model) =>
    (await unchecked({ format: "bedrock", model, layout: "cache" })).request.system.length;
  t.equal(await systemBlocks("profile"), 2);
  t.equal(await systemBlocks("us.amazon.nova-pro-v1:0"), 1);
  t.equal(await systemBlocks("anthropic.claude-3-haiku-20240307-v1:0"), 1);
});
