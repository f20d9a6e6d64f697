import { readFileSync } from "node:fs";
import t from "tap";
import { parse } from "yaml";
import { Client } from "../../src/client/index.js";
import { startService } from "../support/service.js";

const [APP, SUBJECT, SESSION] = ["team/shop", "Zoë ?#%", ".."];
const definition = (prompt) => ({
  agents: { a: { prompt, state: ["cart"], offerSkills: ["a/b"], tools: ["find"] } },
  tools: { find: { description: "Find." } },
  skills: { "a/b": { description: "A skill.", instructions: "Do it." } },
  state: { cart: { render: "{{ value }} items" } },
});

t.test("every route of the service works through the client, with awkward names", async (t) => {
  const key = "an-admin-key-for-this-test";
  const { listen, logs } = await startService(t, { adminKey: key });
  const client = new Client({ url: await listen(), key });

  const { version } = await client.register(APP, definition("One."));
  await client.register(APP, definition("Two."), { label: "next" });
  t.match(await client.setLabel(APP, "old", "live"), { version });
  t.match(await client.getApp(APP, { version: "next" }), {
    definition: { agents: { a: { prompt: "Two." } } },
  });
  t.match(await client.listApps().all(), [{ app: APP }]);
  t.equal((await client.listVersions(APP, { limit: 1 }).all()).length, 2);
  t.match(await client.getSkill(APP, "a/b"), { instructions: "Do it." });

  const { id } = await client.addMemory(APP, SUBJECT, { text: "Likes tea." });
  t.match(await client.editMemory(APP, SUBJECT, id, { text: "Likes coffee." }), {
    id,
    text: "Likes coffee.",
  });
  t.match(await client.listMemory(APP, SUBJECT).all(), [{ id }]);
  t.match(await client.setState(APP, SUBJECT, "cart", 2), { value: 2 });
  t.match(await client.getState(APP, SUBJECT, "cart"), { value: 2 });
  t.match(await client.listState(APP, SUBJECT).all(), [{ block: "cart" }]);

  t.same(await client.searchSubject(APP, SUBJECT, { q: "a b&c" }).all(), []);

  const said = (role, content) => ({ role, content });
  const messages = [said("user", "Hi"), said("assistant", "Hello")];
  t.match(await client.appendMessages(APP, SESSION, { subject: SUBJECT, messages }), { lastSeq: 2 });
  const summary = { text: "They met.", throughSeq: 2 };
  const ask = { format: "openai-chat", model: "gpt-4o", throughSeq: 2 };
  const { basedOn } = await client.requestSummary(APP, SESSION, ask);
  t.same(await client.setSummary(APP, SESSION, { ...summary, basedOn }), summary);
  t.same(await client.getSummary(APP, SESSION), summary);
  t.match(await client.updateSession(APP, SESSION, { title: "Tea" }), { title: "Tea" });
  t.match(await client.listSessions(APP, { subject: SUBJECT }).all(), [{ session: SESSION, title: "Tea" }]);
  t.match(await client.forkSession(APP, SESSION, { session: "fork" }), { session: "fork", lastSeq: 2 });
  t.match(await client.listSubjects(APP).all(), [{ subject: SUBJECT, sessions: 2 }]);

  const request = { app: APP, agent: "a", subject: SUBJECT, session: SESSION, brief: "Find it" };
  const turn = await client.turn(request);
  const call = { role: "assistant", toolCalls: [{ id: "c", name: "find", arguments: "{}" }] };
  t.match(await client.step(turn.id, { messages: [call, { ...said("tool", "Here"), toolCallId: "c" }] }), {
    step: 1,
  });
  t.match(await client.listSteps(turn.id).all(), [{ step: 1, calls: ["find"] }]);
  t.match(await client.getStep(turn.id, 0), { step: 0, brief: "Find it" });
  t.match(await client.getTurn(turn.id, { steps: "none" }), { stepCount: 1, steps: undefined });
  await t.rejects(client.getResult(turn.id, "r4-other"), { detail: /has that handle/ });
  t.match(await client.finish(turn.id, { messages: [said("assistant", "Done")] }), { appended: 4 });
  t.match(await client.getTurn(turn.id), { system: "Likes coffee." });
  t.match(await client.getSession(APP, SESSION), { session: SESSION, subject: SUBJECT, lastSeq: 6 });
  t.equal((await client.listMessages(APP, SESSION, { limit: 4 }).all()).length, 6);

  const other = await client.turn({ ...request, version: "next" });
  t.match(await client.listTurns({ session: SESSION, limit: 1 }).all(), [{ id: other.id }, { id: turn.id }]);
  t.match(await client.diffTurns(other.id, turn.id), { changed: true, before: { id: turn.id } });
  t.match(await client.replayTurn(turn.id, { version: "next" }), { system: /^Two\./ });
  t.match(await client.replay(APP, { version: "next", limit: 1 }).all(), [
    { outcome: "unchanged" },
    { outcome: "changed" },
  ]);
  t.match(await client.countTokens({ format: "openai-chat", model: "gpt-4o", request: { messages } }), {
    inputTokens: 13,
  });
  t.match(await client.addFeedback(turn.id, { name: "thumbs", value: 1 }), { name: "thumbs", value: 1 });
  t.match(await client.getUsage(APP, { groupBy: "agent" }), { items: [{ key: "a", turns: 2 }] });
  t.same(await client.getAdvice(APP), { items: [] });
  t.match(await client.exportSubject(APP, SUBJECT), { subject: SUBJECT, turns: { length: 2 } });

  await client.deleteTurn(other.id);
  await t.rejects(client.getTurn(other.id), { defect: "not-found", status: 404 });
  await client.deleteMemory(APP, SUBJECT, id);
  await client.deleteState(APP, SUBJECT, "cart");
  await client.deleteSession(APP, SESSION);
  t.match(await client.listTurns().page(), { items: { length: 0 }, nextCursor: null });
  await client.eraseSubject(APP, SUBJECT);

  t.match(await client.getCaller(), { role: "admin" });
  await client.checkHealth();
  await client.checkReady();
  t.match(await client.getMetrics(), /^# HELP/);

  const called = new Set(logs.map(({ method, route }) => `${method} ${route?.replace(/:(\w+)/g, "{$1}")}`));
  const routes = Object.entries(
    parse(readFileSync(new URL("../../openapi.yaml", import.meta.url), "utf8")).paths,
  )
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !/ \/(studio|docs|openapi|gateway)/.test(route));
  t.ok(routes.length > 30);
  t.same(
    routes.filter((route) => !called.has(route)),
    [],
  );
});
