// What one process remembers, or takes from another's stored pieces, never shows in a window.
import t from "tap";
import { fingerprint } from "../../src/base/fingerprint.js";
import { stringifyExact } from "../../src/base/json.js";
import { openTurn, stepTurn } from "../../src/runtime/turns/index.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { counterFor } from "../../src/tokens/counter.js";
import { RENDERING_REVISION } from "../../src/window/render/origin.js";
import { Renderer } from "../../src/window/render/renderer.js";
import { image, MODELS } from "../providers/samples.js";
import {
  assistant,
  call,
  calling,
  chat,
  limit,
  NOW,
  result,
  startApp,
  user,
  words,
} from "../support/turns.js";

const SHAPES = [
  {},
  { model: MODELS.anthropic },
  { conversation: "messages" },
  { format: "messages" },
  ...Object.entries(MODELS).map(([format, model]) => ({ format, model })),
  { format: "anthropic", model: MODELS.anthropic, layout: "cache" },
];

const DEFINITION = {
  tools: {
    find: { description: "Finds.", inputSchema: { type: "object" } },
    long: { description: "Says much.", inputSchema: { type: "object" }, budgetTokens: 20 },
  },
  agents: { a: { prompt: "Help.", tools: ["find", "long"] } },
};

const thinking = { provider: "anthropic", blocks: [{ type: "thinking", thinking: "Hm.", signature: "sig" }] };
const UNUSUAL = [
  [
    user('Say "日本語"\nand more'),
    calling(call("c1", "find", '{"2":1,"1":12345678901234567890}')),
    result("c1", "[]"),
  ],
  [user("The same id"), calling(call("c1", "find"), call("c2", "find")), result("c1", "a"), result("c2", "")],
  [user("Capped"), calling(call("c3", "long")), result("c3", words(200)), assistant("Done.")],
  [user("No result"), calling(call("not:an id", "find", "not JSON"))],
  [
    { ...user("Look"), attachments: [image] },
    { ...assistant("A picture."), reasoning: thinking },
  ],
  [user(" "), assistant("")],
].flat();
const HISTORY = [...chat(50), ...UNUSUAL, ...chat(50, 12)];
const TURN = { agent: "a", session: "s", brief: "Hi", now: NOW, budget: limit(100_000) };

/** A dry run by a process that has seen nothing, and how many runs of messages it wrote. */
async function coldTurn(t, store, request) {
  const writes = t.capture(Renderer.prototype, "write", Renderer.prototype.write);
  const answer = await openTurn(startRuntime({ store }), { ...TURN, ...request, dryRun: true });
  const written = writes().length;
  writes.restore();
  t.strictSame(JSON.parse(stringifyExact(answer.toData())), JSON.parse(answer.json));
  return { json: answer.json.replace(answer.id, ""), written };
}

const withoutOrigins = (store) => {
  const readPieces = async (...given) =>
    (await store.turns.readPieces(...given)).map(({ origin: _origin, ...piece }) => piece);
  return { ...store, turns: { ...store.turns, readPieces } };
};

async function served(t, shape) {
  const app = await startApp(t, DEFINITION);
  await app.append("s", HISTORY);
  return { app, store: app.runtime.store, turn: await app.open({ ...TURN, ...shape }) };
}

t.test("a process that has not seen a session takes its exchanges from the last window", async (t) => {
  const renderings = [];
  for (const shape of SHAPES) {
    const { app, store, turn } = await served(t, shape);
    await app.finish(turn, [assistant("Hello.")]);
    const [reused, anew] = [await coldTurn(t, store, shape), await coldTurn(t, withoutOrigins(store), shape)];
    t.equal(reused.json, anew.json, JSON.stringify(shape));
    if (shape.format) t.ok(reused.written < 20 && anew.written > 100, `${reused.written} of ${anew.written}`);
    const { request, history, sections, receipt } = JSON.parse(anew.json);
    const lines = sections.find(({ id }) => id === "conversation")?.text;
    const messages = request?.messages ?? request?.input ?? request?.contents;
    renderings.push(
      messages?.filter(({ role }) => role !== "system") ?? history ?? lines,
      receipt.spend.history,
    );
  }
  t.strictSame(
    [RENDERING_REVISION, fingerprint(JSON.stringify(renderings))],
    [1, "47pUV4mx"],
    "a change to how messages are written or counted needs a new RENDERING_REVISION",
  );
});

t.test("so does a step that comes to such a process", async (t) => {
  const steps = [];
  for (const storeOf of [(store) => store, withoutOrigins]) {
    const { store, turn } = await served(t, SHAPES.at(-1));
    const writes = t.capture(Renderer.prototype, "write", Renderer.prototype.write);
    const messages = [calling(call("c9", "find")), result("c9", "Found.")];
    const answer = await stepTurn(startRuntime({ store: storeOf(store) }), turn.id, { messages });
    steps.push({ json: answer.json.replace(turn.id, ""), written: writes().length });
    writes.restore();
  }
  const [reused, anew] = steps;
  t.equal(reused.json, anew.json);
  t.ok(reused.written < 20 && anew.written > 100, `${reused.written} of ${anew.written}`);
});

t.test("a transcript that is taken from the store is not counted again", async (t) => {
  const { store } = await served(t, {});
  const counter = counterFor();
  const counts = t.capture(counter, "countSlice", counter.countSlice);
  await coldTurn(t, store, {});
  const reused = counts().length;
  await coldTurn(t, withoutOrigins(store), {});
  t.ok(reused < 40 && counts().length > 100, `${reused} texts were counted`);
});

t.test("stored exchanges are not taken once their messages, tools or model have changed", async (t) => {
  const shape = { format: "anthropic", model: MODELS.anthropic };
  const changes = {
    "an edit": async (app) => {
      const turn = await app.open({ ...TURN, ...shape, afterSeq: HISTORY.length - 2, brief: "question 49" });
      await app.open({ ...TURN, ...shape });
      await app.finish(turn, [assistant("Another answer.")]);
    },
    "a view": (app) => {
      const find = { ...DEFINITION.tools.find, view: "Found." };
      return app.ok("PUT", "/apps/default", { ...DEFINITION, tools: { ...DEFINITION.tools, find } });
    },
    "no tools": (app) => app.ok("PUT", "/apps/default", { agents: { a: { prompt: "Help." } } }),
    "a model's row": (app) =>
      app.ok("PUT", "/apps/default", { ...DEFINITION, models: { [shape.model]: { textRatio: 2 } } }),
  };
  for (const [name, change] of Object.entries(changes)) {
    const { app, store } = await served(t, shape);
    const before = await coldTurn(t, store, shape);
    await change(app);
    const after = await coldTurn(t, store, shape);
    t.not(after.json, before.json, name);
    t.equal(after.json, (await coldTurn(t, withoutOrigins(store), shape)).json, name);
  }
});

t.test(
  "a process reads neither its own last window nor what it finished with, but does another's",
  async (t) => {
    const { app, store, turn } = await served(t, { layout: "cache" });
    const other = await startApp(t, DEFINITION, { runtime: startRuntime({ store }) });
    const reads = t.capture(store.turns, "readSources", store.turns.readSources);
    const open = async (by) => {
      const opened = await by.open({ ...TURN, layout: "cache" });
      const { messages, lastWindow } = await reads().at(-1).returned;
      return { opened, read: [messages.length, lastWindow?.turnId] };
    };

    await app.finish(turn, [assistant("Hello.")]);
    const second = await open(app);
    t.strictSame(second.read, [0, undefined]);
    t.strictSame(second.opened.history.at(-1), assistant("Hello."));
    t.ok(second.opened.receipt.cache.reusedTokens > 1000);

    const third = (await open(other)).opened;
    await other.finish(third, [assistant("Theirs.")]);
    await app.finish(second.opened, [assistant("Ours.")]);
    const fourth = await open(app);
    t.strictSame(fourth.read, [4, third.id]);
    t.strictSame(
      fourth.opened.history.slice(-4).map(({ content }) => content),
      ["Hi", "Theirs.", "Hi", "Ours."],
    );
  },
);
