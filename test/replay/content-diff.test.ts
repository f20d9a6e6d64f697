import t from "tap";
import { assistant, call, calling, chat, result, startApp, user } from "../support/turns.js";

const MODELS = {
  "openai-chat": "gpt-4o",
  "openai-responses": "gpt-4o",
  anthropic: "claude-sonnet-4-5",
  gemini: "gemini-2.5-pro",
  bedrock: "anthropic.claude-sonnet-4-5-20250929-v1:0",
};
const TARGETS = [
  { conversation: "messages" },
  { format: "messages" },
  ...Object.entries(MODELS).flatMap(([format, model]) =>
    ["system", "cache"].map((layout) => ({ format, model, layout, conversation: "messages" })),
  ),
];
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const image = { kind: "image", mediaType: "image/png", data: PIXEL };
const LATER = "2026-03-02T09:07:00Z";

const marked = (edits) =>
  edits.map(({ op, text }) => ({ keep: text, add: `{+${text}+}`, remove: `[-${text}-]` })[op]).join("");

/** Every difference that the diff names, a line each. */
const linesOf = ({ sections, tools, history, messages, attachments, settings }) => [
  ...[...sections, ...tools].filter(({ change }) => change !== "unchanged").map(({ id, name }) => id ?? name),
  ...(history.changed ? ["history"] : []),
  ...messages.map(
    ({ part, position, role, change, edits }) => `${part} ${position} ${role} ${change}: ${marked(edits)}`,
  ),
  ...attachments.map(({ change, description }) => `${change} ${description.replace(/( auto)? #.*/, "")}`),
  ...settings.map(({ name, before, after }) => `${name} ${before} > ${after}`),
];

async function start(t, definition = {}) {
  const app = await startApp(t, definition);
  const diff = (before, after, query = "") =>
    app.ok("GET", `/turns/${after.id}/diff?against=${before.id}${query}`);
  const between = async (shared, before, after) =>
    linesOf(await diff(await app.open({ ...shared, ...before }), await app.open({ ...shared, ...after })));
  return { ...app, diff, between };
}

t.test("gives a changed past message with its text, in every format", async (t) => {
  const { between } = await start(t);
  const history = (days) => [user("Returns?"), assistant(`Within ${days} days.`), ...chat(1)];
  for (const target of TARGETS) {
    t.strictSame(
      await between(target, { history: history(30) }, { history: history(90), now: LATER }),
      ["sys.time", "history", "history 2 assistant changed: Within [-30-]{+90+} days."],
      JSON.stringify(target),
    );
  }
});

t.test("names an added image, and another brief, for what they are", async (t) => {
  const { between } = await start(t);
  for (const target of TARGETS.map((settings) => ({ ...settings, history: chat(1) }))) {
    t.strictSame(
      await between(target, {}, { attachments: [image], now: LATER }),
      ["sys.time", "added image image/png"],
      JSON.stringify(target),
    );
    t.strictSame(await between(target, {}, { brief: "Bye" }), ["user"]);
  }
});

t.test("tells a window that slid as messages removed and added", async (t) => {
  const { between } = await start(t);
  const lines = await between(
    { conversation: "messages", memoryWindow: 4 },
    { history: chat(2, 1) },
    { history: chat(3, 1) },
  );
  t.strictSame(lines, [
    "history",
    "history 1 user removed: [-question 0-]",
    "history 2 assistant removed: [-answer 0 word-]",
    "history 3 user added: {+question 2+}",
    "history 4 assistant added: {+answer 2 word+}",
  ]);
});

t.test("names a difference of budget, and does not blame the history", async (t) => {
  const { between } = await start(t);
  const budget = (contextTokens, outputTokens, more) => ({
    budget: { contextTokens, outputTokens, ...more },
  });
  const target = { format: "anthropic", model: MODELS.anthropic };
  t.strictSame(await between(target, budget(9000, 1000), budget(10_000, 2000)), [
    "request.max_tokens 1000 > 2000",
  ]);
  t.strictSame(await between(target, budget(9000, 1000), budget(9000, 1000, { reserveTokens: 50 })), [
    "reserveTokens null > 50",
  ]);
});

t.test("compares the steps that are asked for, and says which they were", async (t) => {
  const { open, step, diff, get } = await start(t);
  for (const target of TARGETS) {
    const [before, after] = [
      await open({ ...target, tools: [{ name: "lookup" }] }),
      await open({ ...target, tools: [{ name: "lookup" }] }),
    ];
    await step(before, [calling(call("call_a")), result("call_a", "in stock")]);
    await step(after, [calling(call("call_b")), result("call_b", "sold out")]);
    t.has(await diff(before, after), { changed: false, before: { step: 0 }, after: { step: 0 } });
    const stepped = await diff(before, after, "&step=1&againstStep=1");
    t.has(stepped, { changed: true, before: { step: 1 }, after: { step: 1 } });
    t.strictSame(
      linesOf(stepped),
      ["loop 2 tool changed: [-in-]{+sold+} [-stock-]{+out+}"],
      JSON.stringify(target),
    );
    t.equal((await get(`/turns/${after.id}/diff?against=${before.id}&step=2`)).status, 404);
  }
});

t.test("says so where only call ids differ", async (t) => {
  const { between } = await start(t);
  const history = (id) => ({
    history: [user("Look"), calling(call(id)), result(id, "ok"), assistant("Done")],
  });
  const target = {
    format: "openai-chat",
    model: "gpt-4o",
    conversation: "messages",
    tools: [{ name: "lookup" }],
  };
  t.match(await between(target, history("a"), history("b")), { length: 1, 0: /^encoding / });
});

t.test("a replay of a prompt's edit, after usage was reported, changes only the prompt", async (t) => {
  const withPrompt = (prompt) => ({ agents: { clerk: { prompt } } });
  const app = await start(t, withPrompt("Be brief."));
  for (let turn = 0; turn < 12; turn++) {
    const opened = await app.open({
      agent: "clerk",
      session: "s",
      format: "anthropic",
      model: MODELS.anthropic,
      conversation: "messages",
    });
    await app.finish(opened, [assistant(`Answer ${turn}.`)], {
      usage: { inputTokens: Math.round(opened.receipt.inputTokens * 1.13) },
    });
  }
  const { items } = await app.ok("POST", "/apps/default/replays", {
    definition: withPrompt("Be very brief, and kind."),
  });
  t.strictSame(
    items.map(({ sections, history, settings }) => [sections.map(({ id }) => id), history, settings]),
    Array(12).fill([["prompt"], undefined, []]),
  );
});
