import t from "tap";
import { z } from "zod";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { Versions } from "../../src/runtime/apps/versions.js";
import { openStore } from "../../src/store/index.js";
import { compile, faultsOf } from "./compiling.js";

const MARKER = /^\{% code [0-9a-f]{16} %\}$/;
const onPlan = (plan) => (given) => given.scope.plan === plan;

const notes = () => ({
  ambient: {
    scope: z.object({
      plan: z.string().refine((plan) => plan !== "free", "Not free."),
      seats: z.int().default(1),
    }),
    sections: ({ scope }) => [{ id: "plan", text: `On ${scope.plan}.` }, false],
  },
  state: { tone: { schema: z.enum(["calm"]), render: ({ value, scope }) => `${value} ${scope.plan}` } },
  tools: {
    share: { inputSchema: z.object({ to: z.string().describe("Who.") }), when: onPlan("teams") },
    upgrade: { when: onPlan("solo") },
  },
  agents: { a: { prompt: "One.", tools: ["share", "upgrade"], state: ["tone"] } },
});

async function registered(t) {
  const store = await openStore();
  t.teardown(() => store.close());
  const replica = () => new Versions(store, DEFAULT_LIMITS, Date.now);
  const versions = replica();
  const { version } = await versions.register("x", notes());
  return { replica, versions, version, draft: structuredClone((await versions.resolve("x")).data) };
}

t.test("runs zod schemas and functions", async (t) => {
  const { ambient, state, tools } = (await compile(notes())).definition;
  t.same(ambient.check({ plan: "solo" }), { value: { plan: "solo", seats: 1 } });
  t.same(ambient.check({ plan: "free" }), { issues: [{ path: "/plan", message: "Not free." }] });
  t.same(
    [...ambient.sections({ plan: "solo" })],
    [{ id: "plan", text: "On solo.", budgetTokens: 64, overflow: "cut" }],
  );
  t.equal(state.get("tone").render("calm", { plan: "solo" }), "calm solo");
  t.same(
    [...tools.values()].map(({ when }) => when({ plan: "solo" })),
    [false, true],
  );
  t.strictSame(tools.get("share").spec.inputSchema, {
    type: "object",
    properties: { to: { type: "string", description: "Who." } },
    required: ["to"],
  });
});

t.test("names a version by its code as well as its data", async (t) => {
  const versionOf = async (ambient) => (await compile({ ambient })).version;
  t.equal((await compile(notes())).version, (await compile(notes())).version);
  t.not(await versionOf({ sections: () => [] }), await versionOf({ sections: () => [false] }));
  const refined = (rule) => versionOf({ scope: z.object({ n: z.number().refine(rule) }) });
  t.not(await refined((n) => n > 1), await refined((n) => n > 2));
});

t.test("a draft edits the data and reuses the loaded code", async (t) => {
  const { versions, version, draft } = await registered(t);
  t.match(draft.ambient, { sectionsFrom: MARKER, scope: { required: ["plan"], "x-code": MARKER } });
  t.equal((await versions.register("x", draft)).version, version);

  draft.ambient.sections = [{ id: "seats", text: "{{ scope.seats }} seats." }];
  await versions.register("x", draft, "draft");
  const { ambient } = (await versions.resolve("x", "draft")).definition;
  t.match([...ambient.sections({ plan: "teams", seats: 3 })], [{ text: "On teams." }, { text: "3 seats." }]);
  t.match(ambient.check({ plan: "free" }), { issues: [{ message: "Not free." }] });
});

t.test("refuses a draft whose markers would not do what it says", async (t) => {
  const { versions, draft } = await registered(t);
  const refused = (app, path, message) =>
    t.rejects(versions.register(app, draft), { issues: [{ path, message }] });
  await refused("other", "/ambient/scope/x-code", /has not loaded/);
  draft.tools.share.view = draft.tools.share.when;
  await refused("x", "/tools/share/view", /code of a "when"/);
  draft.ambient.scope.properties.added = {};
  await refused("x", "/ambient/scope/x-code", /was edited/);
});

t.test("a replica without the code reads the version, and runs it once the code is loaded", async (t) => {
  const { replica, version } = await registered(t);
  const other = replica();
  const { ambient } = (await other.resolve("x")).definition;
  t.throws(() => ambient.check({}), { defect: "render-failed", detail: /has not loaded/ });
  t.equal((await other.register("x", notes())).version, version);
  t.match([...ambient.sections({ plan: "solo" })], [{ text: "On solo." }]);
});

t.test("closures with one source stay apart, even when registered together", async (t) => {
  const { versions } = await registered(t);
  const plans = ["solo", "teams", "other"];
  await Promise.all(
    plans.map((plan) => versions.register("y", { tools: { t: { when: onPlan(plan) } } }, plan)),
  );
  for (const label of plans) {
    const { when } = (await versions.resolve("y", label)).definition.tools.get("t");
    t.same(
      plans.filter((plan) => when({ plan })),
      [label],
    );
  }
});

t.test("blames the function that failed", async (t) => {
  const section = { id: "a", text: "x" };
  for (const [sections, detail] of [
    [({ scope }) => scope.missing.field, /\/ambient\/sections of the definition failed: Cannot read/],
    [() => Promise.reject(new Error("Late.")), /must not be async/],
    [() => undefined, /list of sections/],
    [() => [{ id: "time", text: "x" }], /sys.time/],
    [() => [section, section], /already/],
    [() => [{ ...section, budget: 3 }], /budgetTokens/],
    [[{ id: "a", text: () => ({}) }], /must return a string/],
  ]) {
    const { ambient } = (await compile({ ambient: { sections } })).definition;
    t.throws(() => [...ambient.sections({})], { defect: "render-failed", detail });
  }
});

t.test("a function cannot change the scope that the next one sees", async (t) => {
  const scope = { tags: ["b", "a"] };
  const sections = [{ id: "a", text: (given) => given.scope.tags.sort().join() }];
  Array.from((await compile({ ambient: { sections } })).definition.ambient.sections(scope));
  t.same(scope, { tags: ["b", "a"] });
});

t.test("says what is wrong with a schema of the wrong kind", async (t) => {
  const { z: zod3 } = await import("zod/v3");
  t.match(await faultsOf({ ambient: { scope: zod3.object({}) } }), { "/ambient/scope": /zod 4/ });
  t.match(await faultsOf({ ambient: { scope: { name: z.string() } } }), { "/ambient/scope": /z\.object/ });
  t.same(await faultsOf({ ambient: { scope: z.toJSONSchema(z.object({ name: z.string() })) } }), {});
  t.same(Object.keys(await faultsOf({ agents: { a: { prompt: () => "x" } } })), ["/agents/a/prompt"]);
});
