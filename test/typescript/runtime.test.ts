import { execFile } from "node:child_process";
import { promisify } from "node:util";
import t from "tap";
import { z } from "zod";
import { Client, createRuntime, Defect, defineAmbient } from "../../src/index.js";
import { AMBIENT } from "../definition/compiling.js";

const ambient = defineAmbient({
  scope: z.object({
    displayName: z.string(),
    plan: z.enum(["solo", "teams"]),
    workspaceId: z.string().nullable(),
  }),
  private: ["workspaceId"],
  sections: ({ scope }) => [
    { id: "identity", text: `You are helping ${scope.displayName}.` },
    {
      id: "tenancy",
      text: scope.workspaceId
        ? `This chat is in a workspace on the ${scope.plan} plan.`
        : "This is a personal chat, outside any workspace.",
    },
  ],
});
const agents = { assistant: { prompt: "Help." } };
const scope = { displayName: "Ada", plan: "teams", workspaceId: "ws_secret" };
const request = { agent: "assistant", scope, brief: "Hi", now: "2026-03-03T09:00:00Z" };

async function open(t, config) {
  const runtime = await createRuntime(config);
  t.teardown(() => runtime.close());
  return runtime;
}

t.test("gives the same window as the JSON form", async (t) => {
  const [code, json] = [await open(t, { ambient, agents }), await open(t, { ambient: AMBIENT, agents })];
  for (const [workspaceId, tenancy] of [
    ["ws_secret", "on the teams plan"],
    [null, "a personal chat"],
  ]) {
    const [one, other] = await Promise.all(
      [code, json].map((runtime) => runtime.turn({ ...request, scope: { ...scope, workspaceId } })),
    );
    t.strictSame({ ...one, id: "", version: "" }, { ...other, id: "", version: "" });
    t.match(one.system, new RegExp(`You are helping Ada\\.\n\n.*${tenancy}`));
  }
});

t.test("shows a function no private value", async (t) => {
  const sections = (seen) => [{ id: "all", text: JSON.stringify(seen) }];
  const runtime = await open(t, { ambient: { ...ambient, sections }, agents });
  t.match(
    (await runtime.turn(request)).system,
    '{"scope":{"displayName":"Ada","plan":"teams","workspaceId":true}}',
  );
});

t.test("refuses what HTTP refuses, and stores nothing", async (t) => {
  const runtime = await open(t, { ambient, agents, limits: { nameLength: 20 } });
  const refused = (change, defect, path) =>
    t.rejects(runtime.turn({ ...request, ...change }), { defect, issues: [{ path }] });
  await refused({ scope: { ...scope, plan: "free" } }, "ambient-invalid", "/scope/plan");
  await refused({ breif: "Hi" }, "request-invalid", "/breif");
  await refused({ session: "s".repeat(21) }, "too-large", "/session");
  await refused(
    { tools: [{ name: "t", inputSchema: { a: z.string() } }] },
    "request-invalid",
    "/tools/0/inputSchema",
  );
  await t.rejects(runtime.turn({ ...request, scope: { n: 1n } }), {
    defect: "request-invalid",
    detail: /BigInt/,
  });
  await t.rejects(runtime.getTurn(undefined), Defect);
  await t.rejects(runtime.addMemory("", { text: "x" }), { issues: [{ path: "/subject" }] });
  t.same(await runtime.listTurns().all(), []);
  await t.rejects(createRuntime({ agent: {} }), { defect: "definition-invalid" });
  await t.rejects(createRuntime({ limits: { templatems: 1 } }), { detail: /templateMs/ });
});

t.test("takes zod for a turn's tools and deliverable", async (t) => {
  const runtime = await open(t, { app: "titles" });
  const { id, tools } = await runtime.turn({
    brief: "Name it.",
    tools: [{ name: "look", inputSchema: z.object({ at: z.string() }) }],
    deliverable: { description: "A title.", schema: z.object({ title: z.string().min(3) }) },
  });
  t.match(tools, [{ name: "look", inputSchema: { required: ["at"] } }, { name: "submit_deliverable" }]);
  await t.rejects(runtime.finish(id, { deliverable: { title: "A" } }), { defect: "deliverable-invalid" });
  t.match(await runtime.finish(id, { deliverable: { title: "Ferns" } }), { deliverable: { title: "Ferns" } });
  t.match(await runtime.turn({ parent: id, brief: "And?" }), { app: "titles" });
});

t.test("keeps a subject's sessions, memory and state in a file, until they are erased", async (t) => {
  const config = {
    db: `${t.testdir()}/notes.db`,
    state: { tone: { schema: z.enum(["calm"]), render: ({ value }) => `Be ${value}.` } },
    agents: { assistant: { state: ["tone"] } },
  };
  const first = await createRuntime(config);
  await first.appendMessages("s", { subject: "ada", messages: [{ role: "user", content: "Earlier." }] });
  await first.setState("ada", "tone", "calm");
  await t.rejects(first.setState("ada", "tone", "loud"), { defect: "state-invalid" });
  const entry = await first.addMemory("ada", { text: "Likes tea." });
  const lastWrite = first.editMemory("ada", entry.id, { text: "Likes ferns." });
  await first.close();
  await t.resolves(lastWrite);
  await t.rejects(first.getSession("s"), { detail: /closed/ });

  const runtime = await open(t, config);
  t.equal(runtime.registered.version, first.registered.version);
  const turn = await runtime.turn({ agent: "assistant", subject: "ada", session: "s", brief: "Hi" });
  t.match(turn.system, /Be calm\..*Likes ferns\..*Earlier\./s);
  t.equal((await runtime.getTurn(turn.id)).system, turn.system);
  t.match(await runtime.listMessages("s").all(), [{ seq: 1, content: "Earlier." }]);
  t.match(await runtime.exportSubject("ada"), {
    memory: [{ id: entry.id }],
    state: [{ value: "calm" }],
    turns: [{ id: turn.id }],
  });
  await runtime.eraseSubject("ada");
  await t.rejects(runtime.getTurn(turn.id), { defect: "not-found" });
});

t.test("releases a version that was read, edited and registered", async (t) => {
  const runtime = await open(t, { ambient, agents });
  const { definition } = await runtime.getApp();
  definition.agents.assistant.prompt = "Edited.";
  await runtime.register(definition, { label: "draft" });
  t.match((await runtime.turn(request)).system, /^Help\./);
  await runtime.setLabel("live", "draft");
  t.match((await runtime.turn(request)).system, /^Edited\..*helping Ada/s);
});

t.test("loads Fastify only to listen", async (t) => {
  const program = `
    import { createRequire } from "node:module";
    import { createRuntime } from ${JSON.stringify(import.meta.resolve("../../src/index.ts"))};
    const modules = createRequire(import.meta.url).cache;
    const isLoaded = () => Object.keys(modules).some((path) => path.endsWith("/fastify/fastify.js"));
    const runtime = await createRuntime();
    const before = isLoaded();
    await runtime.listen({ port: 0, logLevel: "silent" });
    console.log(JSON.stringify([before, isLoaded()]));
    await runtime.close();`;
  const args = ["--import", "tsx", "--input-type=module", "--eval", program];
  t.equal((await promisify(execFile)(process.execPath, args)).stdout, "[false,true]\n");
});

t.test("serves drafts that reuse the functions", async (t) => {
  const runtime = await open(t, { app: "notes", ambient, agents });
  const { url } = await runtime.listen({ port: 0, adminKey: "a-key-for-this-test", logLevel: "silent" });

  const client = new Client({ url, key: "a-key-for-this-test" });
  const { definition } = await client.getApp("notes");
  await client.register(
    "notes",
    { ...definition, agents: { assistant: { prompt: "Draft." } } },
    { label: "draft" },
  );
  const turn = await client.turn({ ...request, app: "notes", version: "draft" });
  t.match((await runtime.getTurn(turn.id)).system, /^Draft\..*You are helping Ada\./s);
  await t.rejects(client.register("other", definition), { defect: "definition-invalid" });
  await t.rejects(new Client({ url }).getApp("notes"), { defect: "unauthenticated" });
});

t.test("reads a long turn a part at a time", async (t) => {
  const runtime = await open(t, {
    tools: { find: { budgetTokens: 100 } },
    agents: { a: { tools: ["find"], builtins: ["read_result"] } },
  });
  const { id } = await runtime.turn({ agent: "a", brief: "Hi" });
  const content = "A row. ".repeat(200);
  const call = { role: "assistant", toolCalls: [{ id: "c", name: "find", arguments: "{}" }] };
  await runtime.step(id, { messages: [call, { role: "tool", toolCallId: "c", content }] });

  t.match(await runtime.getTurn(id, { steps: "none" }), { stepCount: 1, steps: undefined });
  t.match(await runtime.listSteps(id).all(), [{ step: 1, calls: ["find"] }]);
  const [, handle] = /handle=([\w-]+)/.exec((await runtime.getStep(id, 1)).loop.at(-1).content);
  t.strictSame(await runtime.getResult(id, handle), { text: content });
  t.match(await runtime.diffTurns(id, { against: id, step: 1 }), { changed: true });
  t.match(await runtime.addFeedback(id, { name: "thumbs", value: 1 }), { value: 1 });
  t.match(await runtime.getUsage({ groupBy: "agent" }), { items: [{ key: "a", turns: 1 }] });
});

t.test("lists, names, forks and summarises chats", async (t) => {
  const runtime = await open(t, {});
  const messages = ["user", "assistant"].map((role) => ({ role, content: "Hi" }));
  await runtime.appendMessages("s", { subject: "ada", messages });
  await runtime.updateSession("s", { title: "Greeting" });
  t.match(await runtime.listSessions({ subject: "ada" }).all(), [{ session: "s", title: "Greeting" }]);
  t.match(await runtime.forkSession("s", { session: "fork" }), { lastSeq: 2 });
  t.match(await runtime.listSubjects().all(), [{ subject: "ada", sessions: 2 }]);

  const { basedOn } = await runtime.requestSummary("s", {
    format: "openai-chat",
    model: "gpt-4o",
    throughSeq: 2,
  });
  await runtime.setSummary("s", { text: "They met.", throughSeq: 2, basedOn });
  await t.rejects(runtime.setSummary("s", { text: "Late.", throughSeq: 2, basedOn }), { defect: "conflict" });
  t.match(await runtime.getSummary("s"), { text: "They met." });
});
