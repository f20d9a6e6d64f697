import t from "tap";
import { trueCount } from "../support/oracle.js";
import {
  assistant,
  call,
  calling,
  chat,
  codesOf,
  limit,
  result,
  startApp,
  user,
  words,
} from "../support/turns.js";

const round = (id, content = "r") => [calling(call(id)), result(id, content)];

t.test("freezes the sections, and stores the whole exchange at the finish", async (t) => {
  const app = await startApp(t, { agents: { a: { prompt: "First." } } });
  const turn = await app.open({
    agent: "a",
    session: "s",
    subject: "ada",
    tools: [{ name: "lookup" }],
    now: undefined,
  });
  await app.ok("PUT", "/apps/default", { agents: { a: { prompt: "Second." } } });
  await app.ok("POST", "/apps/default/subjects/ada/memory", { text: "New." });

  await app.step(turn, round("c1"), { afterStep: 0 });
  const second = await app.step(turn, round("c2"), { afterStep: 1 });
  t.match(second, { id: turn.id, step: 2, system: turn.system, brief: "Hi" });
  t.strictSame([second.tools, second.loop], [turn.tools, [...round("c1"), ...round("c2")]]);
  t.strictSame(await app.stored("s"), [], "an unfinished turn leaves the session untouched");

  t.match(await app.finish(turn, [assistant("Done.")]), { appended: 6, lastSeq: 6 });
  t.strictSame(await app.stored("s"), [user("Hi"), ...second.loop, assistant("Done.")]);
  const recorded = await app.read(turn);
  t.has(recorded.steps[1], second);
  t.strictSame(recorded.finish.messages, [assistant("Done.")]);
});

t.test("drops past exchanges first, then cuts the oldest result, and the newest last", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ history: chat(20, 30), conversation: "messages", budget: limit(1000) });
  const first = await app.step(turn, round("c1", words(500, "old")));
  t.ok(first.history.length > 0 && first.history.length < turn.history.length);
  t.strictSame(first.receipt.repairs, []);

  const second = await app.step(turn, round("c2", words(500, "new")));
  t.match(second.receipt, { history: { kept: 0, dropped: 40 }, repairs: [{ code: "result-cut", seq: 43 }] });
  t.match(second.loop[1].content, /^old old .*… \[cut\]$/);
  t.equal(second.loop[3].content, words(500, "new"));
  t.ok(second.receipt.maxInputTokens <= 1000 && second.receipt.maxInputTokens > 995);

  const third = await app.step(turn, round("c3", words(100_000, "huge")));
  t.strictSame([third.loop[1].content, third.loop[3].content], ["… [cut]", "… [cut]"]);
  t.match(third.loop[5].content, /^huge huge .*… \[cut\]$/);
  t.ok(third.receipt.maxInputTokens <= 1000);
});

t.test(
  "cuts a result far back in a long loop whole, so that the next step only adds to the window",
  async (t) => {
    const app = await startApp(t);
    const turn = await app.open({ budget: limit(2000) });
    await app.step(turn, round("first", words(1000, "old")));
    const small = Array.from({ length: 20 }, (_, n) => round(`c${n}`, "ok")).flat();
    await app.step(turn, small);
    const cut = await app.step(turn, round("large", words(900, "new")));
    t.equal(cut.loop[1].content, "… [cut]");
    t.match(cut.receipt.repairs, [{ code: "result-cut", seq: 3 }]);
    t.equal((await app.step(turn, round("next", "ok"))).receipt.cache.brokenBy, null);
  },
);

t.test("leaves the reserve free for a loop that a transcript could not make room for", async (t) => {
  const app = await startApp(t);
  const request = { history: chat(99, 1), tools: [{ name: "lookup" }] };
  const full = await app.open({ ...request, budget: limit(500) });
  t.strictSame(codesOf(full.receipt.warnings), ["reserve-short"]);
  const changed = await app.step(full, [calling(call("c", "save", words(50))), result("c", "ok")]);
  t.strictSame(codesOf(changed.receipt.warnings), ["sections-changed"]);

  const turn = await app.open({ ...request, budget: limit(500, { reserveTokens: 200 }) });
  t.strictSame(turn.receipt.warnings, []);
  t.ok(turn.receipt.maxInputTokens <= 300);
  t.match((await app.step(turn, round("c", words(150)))).receipt, {
    limitTokens: 500,
    repairs: { length: 0 },
  });
});

t.test("shows a result through its view and cap, and stores it whole", async (t) => {
  const tools = {
    lookup: { description: "L", view: "{{ value.hits | size }} found" },
    dump: { description: "D", budgetTokens: 20 },
  };
  const app = await startApp(t, { tools, agents: { a: { prompt: "P", tools: ["lookup", "dump"] } } });
  const turn = await app.open({ agent: "a", session: "s" });
  const loop = [
    calling(call("1"), call("2"), call("3", "dump")),
    result("1", '{"hits":[1,2]}'),
    result("2", "not JSON"),
    result("3", words(99)),
  ];
  const step = await app.step(turn, loop);
  t.strictSame(
    step.loop.slice(1, 3).map(({ content }) => content),
    ["2 found", "not JSON"],
  );
  t.equal(trueCount(step.loop[3].content), 20);
  t.strictSame(codesOf(step.receipt.repairs), ["result-viewed", "result-cut"]);
  await app.finish(turn);
  t.strictSame((await app.stored("s")).slice(1), loop);
  t.match((await app.open({ agent: "a", session: "s" })).system, "tool lookup: 2 found\n");
});

t.test("checks a deliverable against its schema", async (t) => {
  const app = await startApp(t);
  const schema = { type: "object", required: ["title"], properties: { title: { type: "string" } } };
  const turn = await app.open({ session: "s", deliverable: { description: "A title.", schema } });
  const finish = async (body) => (await app.post(`/turns/${turn.id}/finish`, body)).body;
  t.match(await finish({}), { defect: "deliverable-invalid" });
  t.match(await finish({ deliverable: { title: 1 } }), {
    defect: "deliverable-invalid",
    issues: [{ path: "/deliverable/title" }],
  });
  t.strictSame(await app.stored("s"), []);
  t.match(await finish({ messages: [calling(call("d", "submit_deliverable", '{"title":"T"}'))] }), {
    deliverable: { title: "T" },
  });

  const list = await app.open({
    deliverable: {
      description: "Tags.",
      schema: { type: "array", items: { $ref: "#/$defs/tag" }, $defs: { tag: { type: "string" } } },
    },
  });
  t.match(list.tools[0].inputSchema, {
    type: "object",
    properties: { value: { items: { $ref: "#/properties/value/$defs/tag" } } },
  });
  t.strictSame(
    (await app.finish(list, [calling(call("d", "submit_deliverable", '{"value":["a"]}'))])).deliverable,
    ["a"],
  );
  t.match(await app.refuse({ deliverable: { description: "x", schema: { type: "nope" } } }), {
    status: 400,
    issues: [{ path: /^\/deliverable\/schema/ }],
  });
});

t.test("never duplicates a step or a finish", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ session: "s" });
  const thrice = (route, body, headers) =>
    Promise.all([1, 2, 3].map(() => app.post(`/turns/${turn.id}/${route}`, body, headers)));
  const statuses = (answers) => answers.map(({ status }) => status).sort();

  t.strictSame(statuses(await thrice("steps", { messages: round("c1"), afterStep: 0 })), [201, 409, 409]);
  const key = { "idempotency-key": "k" };
  const retried = await thrice("steps", { messages: round("c2") }, key);
  t.strictSame([statuses(retried), new Set(retried.map(({ text }) => text)).size], [[201, 201, 201], 1]);
  t.equal((await app.post(`/turns/${turn.id}/steps`, { messages: round("c3") }, key)).status, 409);

  const finished = await thrice("finish", { messages: [assistant("Done.")] }, key);
  t.strictSame([statuses(finished), new Set(finished.map(({ text }) => text)).size], [[200, 200, 200], 1]);
  t.strictSame(statuses(await thrice("finish", {})), [409, 409, 409]);
  t.equal((await app.post(`/turns/${turn.id}/steps`, { messages: round("c4") })).status, 409);
  t.strictSame(await app.stored("s"), [user("Hi"), ...round("c1"), ...round("c2"), assistant("Done.")]);
});

t.test("never interleaves racing turns, and tells one that asks that the session grew", async (t) => {
  const app = await startApp(t);
  const turns = await Promise.all(
    [0, 1, 2, 3, 4].map((n) => app.open({ session: "s", brief: `q${n}`, conversation: "messages" })),
  );
  const late = turns.pop();
  await Promise.all(turns.map((turn, n) => app.finish(turn, [...round(`c${n}`), assistant(`a${n}`)])));
  const stored = await app.stored("s");
  t.equal(stored.length, 16);
  for (let at = 0; at < 16; at += 4) {
    const n = stored[at].content.slice(1);
    t.strictSame(stored.slice(at, at + 4), [user(`q${n}`), ...round(`c${n}`), assistant(`a${n}`)]);
  }
  await app.open({ session: "s" });
  t.strictSame(
    (await app.step(late, round("c"))).history,
    [],
    "a step sees the history that its turn opened with",
  );
  t.match((await app.post(`/turns/${late.id}/finish`, { ifUnchanged: true })).body, { status: 409 });
});

t.test("warns at a step of absurd usage, and of a provider that was given another's model", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ format: "openai-chat", model: "gpt-4o" });
  const warnings = async (more) =>
    codesOf((await app.step(turn, [assistant("a"), user("b")], more)).receipt.warnings);
  t.strictSame(await warnings({ usage: { inputTokens: 9_000_000 } }), ["usage-ignored"]);
  t.strictSame(await warnings({ format: "openai-responses" }), []);
  t.strictSame(await warnings({ format: "anthropic" }), ["model-kept"]);
});

t.test("appends nothing where the caller holds the history", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ session: "s", history: [user("x")] });
  t.match(await app.finish(turn, [assistant("y")]), { appended: 0 });
  t.strictSame(await app.stored("s"), []);
});

t.test("keeps signed reasoning until the prompt before it changes", async (t) => {
  const app = await startApp(t, { models: { "claude-sonnet-4-5": { body: { thinkingBound: true } } } });
  const thinking = (id, content) => ({
    providerMessages: {
      format: "anthropic",
      messages: [
        {
          role: "assistant",
          content: [
            { type: "thinking", thinking: "hm", signature: `sig-${id}` },
            { type: "tool_use", id, name: "lookup", input: {} },
          ],
        },
      ],
    },
    messages: [result(id, content)],
  });
  const turn = await app.open({
    format: "anthropic",
    model: "claude-sonnet-4-5",
    tools: [{ name: "lookup" }],
    history: chat(3, 300),
    budget: limit(3000),
  });
  const signaturesAfter = async (id, content) => {
    const { request } = await app.ok("POST", `/turns/${turn.id}/steps`, thinking(id, content));
    return JSON.stringify(request).match(/sig-\w+/g) ?? [];
  };
  t.strictSame(await signaturesAfter("a", "r"), ["sig-a"]);
  t.strictSame(await signaturesAfter("b", "r"), ["sig-a", "sig-b"]);
  t.strictSame(await signaturesAfter("c", words(1000)), [], "history was dropped");
  t.strictSame(await signaturesAfter("d", "r"), ["sig-d"]);
});
