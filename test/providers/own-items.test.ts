import { randomUUID } from "node:crypto";
import t from "tap";
import { assistant, FIND, FORMATS, MODELS, PNG, result, user } from "./samples.js";
import { checkedWindows, repairsOf } from "./windows.js";

const using = (format, more = {}) => ({ format, model: MODELS[format], tools: [FIND], ...more });
const itemsOf = ({ request }) =>
  request.input ?? request.messages.filter(({ role }, at) => at > 0 || role !== "system");

/** Hands these back at a step, and expects them unchanged in that window and in the session's next. */
async function comesBack(t, { open, step, finish }, format, messages, more = {}) {
  const turn = using(format, { session: randomUUID(), ...more });
  const { id } = await open(turn);
  t.strictSame(itemsOf(await step(id, { providerMessages: { format, messages } })).slice(1), messages);
  await finish(id, { messages: [assistant("Done")] });
  t.strictSame(itemsOf(await open(turn)).slice(1, -2), messages);
  return turn;
}

const done = { call_id: "c1", status: "completed" };
const SHELL = { type: "shell_call", id: "sh_1", ...done, action: { commands: ["ls"] } };
const PRINTED = [{ stdout: "a.txt", stderr: "", outcome: { type: "exit", exit_code: 0 } }];
const PAIRS = [
  [
    { type: "custom_tool_call", call_id: "c1", name: "sql", input: "SELECT 1" },
    { type: "custom_tool_call_output", call_id: "c1", output: "1" },
  ],
  [SHELL, { type: "shell_call_output", call_id: "c1", output: PRINTED, max_output_length: 99 }],
  [
    { type: "local_shell_call", id: "ls_1", ...done, action: { type: "exec", command: ["ls"], env: {} } },
    { type: "local_shell_call_output", id: "c1", output: "a.txt" },
  ],
  [
    { type: "apply_patch_call", id: "ap_1", ...done, operation: { type: "delete_file", path: "a.txt" } },
    { type: "apply_patch_call_output", call_id: "c1", status: "failed", output: "No such file" },
  ],
  [
    { type: "computer_call", id: "cu_1", ...done, action: { type: "screenshot" }, pending_safety_checks: [] },
    {
      type: "computer_call_output",
      call_id: "c1",
      output: { type: "computer_screenshot", image_url: `data:image/png;base64,${PNG}` },
    },
  ],
  [
    { type: "tool_search_call", ...done, execution: "client", arguments: { query: "tea" } },
    { type: "tool_search_output", ...done, execution: "client", tools: [] },
  ],
  [
    { type: "mcp_approval_request", id: "mcpr_1", server_label: "wiki", name: "ask", arguments: "{}" },
    { type: "mcp_approval_response", approval_request_id: "mcpr_1", approve: true },
  ],
];

t.test(
  "each of Responses' own kinds of call goes back as it came, and to others as a function's",
  async (t) => {
    const windows = await checkedWindows(t);
    for (const pair of PAIRS) {
      const { session } = await comesBack(t, windows, "openai-responses", pair);
      const { request } = await windows.open(using("anthropic", { session }));
      t.match(request.messages.slice(1, 3), [
        { content: [{ type: "tool_use" }] },
        { content: [{ type: "tool_result" }] },
      ]);
    }
  },
);

t.test("plain text answers such a call where its kind can hold text", async (t) => {
  const { open, step } = await checkedWindows(t);
  const answered = async (item) => {
    const providerMessages = { format: "openai-responses", messages: [item] };
    const { id } = await open(using("openai-responses"));
    return itemsOf(await step(id, { providerMessages, messages: [result("c1", "a.txt")] })).slice(1);
  };
  t.strictSame(await answered(SHELL), [SHELL, { type: "shell_call_output", call_id: "c1", output: PRINTED }]);
  t.match(await answered(PAIRS[4][0]), [
    { type: "function_call", name: "computer" },
    { type: "function_call_output", output: "a.txt" },
  ]);
});

t.test("a shell that the provider ran is its own work, and waits for no result", async (t) => {
  const { open } = await checkedWindows(t);
  const environment = { type: "container_reference", container_id: "cntr_1" };
  const messages = [
    user("List"),
    { ...SHELL, environment },
    { ...PAIRS[1][1], id: "sho_1", status: "completed" },
  ];
  const providerHistory = { format: "openai-responses", messages };
  t.strictSame(itemsOf(await open(using("openai-responses", { providerHistory }))).slice(0, -1), messages);
  t.notOk(
    itemsOf(await open(using("openai-chat", { providerHistory }))).some(({ tool_calls }) => tool_calls),
  );
});

t.test("Chat's custom calls go back as they came", async (t) => {
  const tool_calls = [{ id: "c1", type: "custom", custom: { name: "sql", input: "SELECT 1" } }];
  const messages = [assistant(null, { tool_calls }), { role: "tool", tool_call_id: "c1", content: "1" }];
  await comesBack(t, await checkedWindows(t), "openai-chat", messages);
});

const REFERENCE = { type: "tool_reference", tool_name: "find" };
const asking = (more) => assistant([{ type: "tool_use", id: "c1", name: "find", input: {}, ...more }]);
const answering = (content, more) => user([{ type: "tool_result", tool_use_id: "c1", content, ...more }]);

t.test("Claude's references and toolsets go back as they came", async (t) => {
  const windows = await checkedWindows(t);
  await comesBack(t, windows, "anthropic", [asking(), answering([REFERENCE, REFERENCE])]);
  const toolset = { toolset_name: "browser" };
  const state = [
    { type: "text", text: "Clicked" },
    { type: "browser_state", tabs: [] },
  ];
  await comesBack(t, windows, "anthropic", [asking(toolset), answering(state, toolset)]);
});

t.test("text that looks like a block stays text", async (t) => {
  await comesBack(t, await checkedWindows(t), "anthropic", [asking(), answering(JSON.stringify(REFERENCE))]);
});

t.test("stored messages that hold such blocks can be sent back as history", async (t) => {
  const { open, send } = await checkedWindows(t);
  const messages = [user([{ type: "container_upload", file_id: "f1" }]), asking(), answering([REFERENCE])];
  await send("POST", "/apps/default/sessions/s/messages", {
    providerMessages: { format: "anthropic", messages },
  });
  const { items } = await send("GET", "/apps/default/sessions/s/messages");
  const history = items.map(({ seq: _seq, ...message }) => message);
  t.strictSame(itemsOf(await open(using("anthropic", { history }))).slice(0, -1), messages);
});

t.test("a paused server tool is left open for Claude to go on, and left out if it never did", async (t) => {
  const { open, step } = await checkedWindows(t);
  const started = [
    { type: "text", text: "Searching." },
    { type: "server_tool_use", id: "s1", name: "web_search", input: {} },
  ];
  const ended = [
    { type: "web_search_tool_result", tool_use_id: "s1", content: [] },
    { type: "text", text: "Nothing." },
  ];
  const from = (...messages) => ({ format: "anthropic", messages });

  const { id } = await open(using("anthropic"));
  t.strictSame(
    itemsOf(await step(id, { providerMessages: from(assistant(started)) })).at(-1),
    assistant(started),
  );
  t.strictSame(itemsOf(await step(id, { providerMessages: from(assistant(ended)) }))[1].content, [
    ...started,
    ...ended,
  ]);
  const later = await open(using("anthropic", { providerHistory: from(user("Go"), assistant(started)) }));
  t.strictSame([itemsOf(later)[1].content, repairsOf(later)], [started.slice(0, 1), ["reasoning-omitted"]]);
});

t.test("a system message in mid-conversation stays one where the model takes it", async (t) => {
  const { open } = await checkedWindows(t);
  const told = [{ type: "text", text: "Be brief." }];
  const providerHistory = {
    format: "anthropic",
    messages: [user("Go"), { role: "system", content: told }, assistant("Yes")],
  };
  const second = async (format, more) => itemsOf(await open(using(format, { providerHistory, ...more })))[1];
  t.strictSame(await second("anthropic", { model: "claude-opus-4-8" }), { role: "system", content: told });
  for (const format of FORMATS) {
    if (format.startsWith("openai"))
      t.strictSame(await second(format), { role: "system", content: "Be brief." });
    else
      t.match(
        JSON.stringify((await open(using(format, { providerHistory }))).request),
        /\[From \\"system\\"\].*Be brief/,
      );
  }
});

t.test("text stays between the attachments that it labels, for any provider", async (t) => {
  const { open } = await checkedWindows(t);
  const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
  const content = ["Before:", picture, "After:", picture, "What changed?"].map((each) =>
    each.type ? each : { type: "text", text: each },
  );
  const providerHistory = { format: "anthropic", messages: [user(content)] };
  t.strictSame(itemsOf(await open(using("anthropic", { providerHistory })))[0].content, content);
  const { request } = await open(using("gemini", { providerHistory }));
  t.strictSame(
    request.contents[0].parts.map(({ text }) => text),
    content.map(({ text }) => text),
  );
});

t.test("such a call is a function's once its arguments are folded", async (t) => {
  const { open, step } = await checkedWindows(t);
  const long = { ...SHELL, action: { commands: [`echo ${"word ".repeat(500)}`] } };
  const { id } = await open(using("openai-responses", { folding: { keepCalls: 1, afterTokens: 0 } }));
  const later = PAIRS[0].map((item) => ({ ...item, call_id: "c2" }));
  const providerMessages = { format: "openai-responses", messages: [long, PAIRS[1][1], ...later] };
  t.match(itemsOf(await step(id, { providerMessages })).slice(1), [
    { type: "function_call", name: "shell", arguments: "folded" },
    { type: "function_call_output" },
    ...later,
  ]);
});
