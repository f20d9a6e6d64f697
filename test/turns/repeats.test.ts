// A process that has served a session saves work on its next turn, and must still miss no change.
import t from "tap";
import { createRuntime, defineAmbient } from "../../src/index.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { engine } from "../../src/definition/liquid/engine.js";
import { chat, startApp } from "../support/turns.js";

const definitionSaying = (text) => ({
  ambient: { sections: [{ id: "who", text, budgetTokens: 12 }] },
  state: { cart: { render: "Cart: {{ value }}" } },
  agents: { a: { prompt: "Help.", state: ["cart"] } },
});
const DEFINITION = definitionSaying("For {{ scope.name }}.");
const TURN = {
  agent: "a",
  session: "s",
  subject: "ada",
  scope: { name: "Ада Лавлейс, графиня из Лондона" },
  model: "gpt-4o",
};
const [SESSION, SUBJECT] = ["/apps/default/sessions/s", "/apps/default/subjects/ada"];

/** A process whose last turns found nothing new, and another on the same store. */
async function settled(t) {
  const app = await startApp(t, DEFINITION);
  const { store } = app.runtime;
  await app.append("s", chat(3), "ada");
  await app.ok("POST", `${SUBJECT}/memory`, { text: "Likes tea." });
  for (let turns = 0; turns < 3; turns++) await app.open(TURN);
  return { app, store, other: await startApp(t, DEFINITION, { runtime: startRuntime({ store }) }) };
}

const CHANGES = {
  messages: ({ other }) => other.append("s", chat(1), "ada"),
  "a summary": ({ other }) => other.ok("PUT", `${SESSION}/summary`, { text: "The gist.", throughSeq: 2 }),
  memory: ({ other }) => other.ok("POST", `${SUBJECT}/memory`, { text: "Likes coffee." }),
  state: ({ other }) => other.ok("PUT", `${SUBJECT}/state/cart`, { value: 2 }),
  "another's window": ({ other }) => other.open({ ...TURN, scope: { name: "Bo" } }),
  "an erasure": ({ other }) => other.ok("DELETE", SUBJECT),
  "the definition": ({ app }) => app.ok("PUT", "/apps/default", definitionSaying("With {{ scope.name }}.")),
  "the scope": async () => ({ more: { scope: { name: "Bo" } } }),
  "the tokenizer": async () => ({ more: { model: "gpt-4" } }),
};

for (const [name, change] of Object.entries(CHANGES)) {
  t.test(`after a change of ${name}, a window is the one that a new process makes`, async (t) => {
    const processes = await settled(t);
    const windowBy = async (app, more) => ({ ...(await app.dry({ ...TURN, ...more })), id: "" });
    const before = await windowBy(processes.app);
    const { more } = (await change(processes)) ?? {};
    const after = await windowBy(processes.app, more);
    t.strictNotSame(after, before);
    const runtime = startRuntime({ store: processes.store });
    const fresh = await startApp(t, (await processes.app.ok("GET", "/apps/default")).definition, { runtime });
    t.strictSame(after, await windowBy(fresh, more));
  });
}

t.test("a turn that repeats the last one's scope renders no template", async (t) => {
  const { app } = await settled(t);
  const renders = t.capture(engine.renderer, "renderTemplates", engine.renderer.renderTemplates);
  await app.open(TURN);
  t.equal(renders().length, 0);
  await app.open({ ...TURN, scope: { name: "Bo" } });
  t.equal(renders().length, 1);
});

t.test("sections that the app's code makes are made at each turn", async (t) => {
  let made = 0;
  const ambient = defineAmbient({ sections: () => [{ id: "count", text: `Made ${++made} times.` }] });
  const runtime = await createRuntime({ ambient });
  t.teardown(() => runtime.close());
  for (const times of [1, 2, 3])
    t.match((await runtime.turn({ session: "s", brief: "Hi" })).system, `Made ${times} times.`);
});

t.test("a process expects no news only while it is a session's one writer", async (t) => {
  const { app, other, store } = await settled(t);
  const reads = t.capture(store.turns, "readSources", store.turns.readSources);
  const expected = [];
  for (const by of [app, other, app, other, app, app, app]) {
    await by.open(TURN);
    if (by === app) expected.push(reads().at(-1).args[0].expectsNoNews);
  }
  t.strictSame(expected, [true, true, false, false, true]);
});
