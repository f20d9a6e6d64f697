import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { parseExact, stringifyExact } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { Versions } from "../../src/runtime/apps/versions.js";
import { openStore } from "../../src/store/index.js";
import { AMBIENT } from "./compiling.js";

async function setUp(t) {
  const store = await openStore();
  t.teardown(() => store.close());
  const replica = (limits = {}) => new Versions(store, { ...DEFAULT_LIMITS, ...limits }, Date.now);
  return { store, replica, versions: replica() };
}

const saying = (prompt) => ({ agents: { a: { prompt } } });
const withProperties = (properties) => ({
  tools: { t: { inputSchema: { properties } } },
  agents: { a: { tools: ["t"] } },
});

t.test("names a version by its content, for good", async (t) => {
  const { versions } = await setUp(t);
  // The first 16 digits of: printf '{"agents":{"a":{"prompt":"Hi"}},"tools":{}}' | sha256sum
  t.equal((await versions.register("x", { tools: {}, ...saying("Hi") })).version, "2695d6e131e7d91b");
});

t.test("keeps the first order of a tool's schema, and says so", async (t) => {
  const { versions, replica } = await setUp(t);
  const first = await versions.register("x", withProperties({ why: {}, answer: {} }));
  const second = await replica().register("x", withProperties({ answer: {}, why: {} }));
  t.same([first.warnings, second.version], [[], first.version]);
  t.match(second.warnings, [{ code: "order-kept", path: "/tools/t/inputSchema" }]);
  const { definition } = await replica().compile("x", withProperties({ answer: {}, why: {} }));
  t.same(Object.keys(definition.tools.get("t").spec.inputSchema.properties), ["why", "answer"]);
});

t.test("stores any text and any number as it was given", async (t) => {
  const { versions, replica } = await setUp(t);
  const json = '{"__proto__":{"description":"\\u0000\\ud800","maximum":9223372036854775807}}';
  const properties = parseExact(json);
  await versions.register("x", withProperties(properties));
  properties.added = {};
  for (const reader of [versions, replica()]) {
    const { definition } = await reader.resolve("x");
    t.equal(stringifyExact(definition.tools.get("t").spec.inputSchema.properties), json);
  }
});

t.test("releases and rolls back at once, and a refusal changes nothing", async (t) => {
  const { versions } = await setUp(t);
  const one = await versions.register("x", saying("one"));
  const two = await versions.register("x", saying("two"), "canary");
  const live = async () => (await versions.resolve("x")).version;
  await t.rejects(versions.register("x", { agents: 1 }), { defect: "definition-invalid" });
  t.equal(await live(), one.version);
  await versions.setLabel("x", "live", "canary");
  t.equal(await live(), two.version);
  await versions.setLabel("x", "live", one.version);
  t.equal(await live(), one.version);
  await t.rejects(versions.setLabel("x", "live", "0".repeat(16)), { defect: "not-found" });
  await t.rejects(versions.setLabel("x", one.version, two.version), { defect: "request-invalid" });
});

t.test("another replica sees a new label at once, and a moved one within a second", async (t) => {
  const { versions, replica } = await setUp(t);
  const other = replica();
  await versions.register("x", saying("one"));
  await other.resolve("x");
  const canary = await versions.register("x", saying("two"), "canary");
  t.equal((await other.resolve("x", "canary")).version, canary.version);
  await versions.setLabel("x", "live", "canary");
  await sleep(600);
  t.equal((await other.resolve("x")).version, canary.version);
});

t.test("turns that arrive together share one read and one compiled version", async (t) => {
  const { store, versions, replica } = await setUp(t);
  await versions.register("x", saying("one"));
  const [reads, labelReads] = ["read", "readLabels"].map((method) =>
    t.capture(store.definitions, method, store.definitions[method]),
  );
  const other = replica();
  const loaded = await Promise.all(Array.from({ length: 20 }, () => other.resolve("x")));
  t.same([new Set(loaded).size, reads.calls.length, labelReads.calls.length], [1, 1, 1]);
});

t.test("does not cache a label that a write overtook", async (t) => {
  const { store, versions } = await setUp(t);
  await versions.register("x", saying("one"));
  const readLabels = store.definitions.readLabels.bind(store.definitions);
  let two;
  store.definitions.readLabels = async (app) => {
    const stale = await readLabels(app);
    store.definitions.readLabels = readLabels;
    two = await versions.register("x", saying("two"));
    return stale;
  };
  await versions.resolve("x");
  t.equal((await versions.resolve("x")).version, two.version);
});

t.test("offers near names, but no other app's to a key of one app", async (t) => {
  const { versions } = await setUp(t);
  await versions.register("notes", {});
  const nearest = (...given) => versions.resolve(...given).catch((error) => error.facts.nearest);
  t.same(await nearest("note"), ["notes"]);
  t.same(await nearest("notes", "life"), ["live"]);
  t.same(await nearest("note", "live", { onlyApp: "note" }), []);
});

t.test("a stored version outlives stricter limits", async (t) => {
  const { versions, replica } = await setUp(t);
  await versions.register("x", { ambient: AMBIENT, tools: { a: {}, b: {} } });
  const { definition, warnings } = await replica({ schemaNodes: 1, listLength: 1, nestingDepth: 2 }).resolve(
    "x",
  );
  t.match(definition.ambient.check({ displayName: "Ada", plan: "solo" }), {
    issues: [{ path: "/workspaceId" }],
  });
  t.match(warnings, [{ code: "unused" }, { code: "unused" }]);
});

t.test("lets other work in while it checks a large definition", async (t) => {
  const { versions } = await setUp(t);
  const tool = (n) => [`t${n}`, { inputSchema: AMBIENT.scope, view: `{{ value.a${n} | size }}` }];
  let turns = 0;
  let waiting = setImmediate(function again() {
    turns++;
    waiting = setImmediate(again);
  });
  await versions.compile("x", {
    tools: Object.fromEntries(Array.from({ length: 2_000 }, (_, n) => tool(n))),
  });
  clearImmediate(waiting);
  t.ok(turns > 2, `${turns} turns of the event loop`);
});
