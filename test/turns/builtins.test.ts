import t from "tap";
import { assistant, call, calling, limit, result, startApp, user, words } from "../support/turns.js";

const reading = {
  conversation: "messages",
  builtins: ["read_result"],
  folding: { keepCalls: 0, afterTokens: 0 },
};
const log = Array.from({ length: 900 }, (_, n) => `line ${n}: 👩‍👩‍👧 日本語 "quoted"\r`).join("\n");
const handlesIn = (value) => JSON.stringify(value).match(/(?<=handle=)[\w-]+/g) ?? [];

let calls = 0;
async function ask(app, turn, name, args) {
  const step = await app.step(turn, [
    calling(call(`q${calls++}`, name, typeof args === "string" ? args : JSON.stringify(args))),
  ]);
  return step.loop.at(-1);
}

async function readAll(app, turn, handle) {
  let text = "";
  for (let offset = 0; ;) {
    const { content } = await ask(app, turn, "read_result", { handle, offset });
    const [, page, next] =
      /^(.*)\n\[(?:This is the end\.|\d+ characters follow\. Next: offset=(\d+))\]$/s.exec(content);
    text += page;
    if (next === undefined) return text;
    offset = Number(next);
  }
}

const past = (content, name = "run") => [
  user("go"),
  calling(call("c", name, JSON.stringify({ script: words(100, "echo\n") }))),
  result("c", content),
  assistant("done"),
];

t.test("paging through a handle gives back every character", async (t) => {
  const app = await startApp(t);
  await app.append("s", past(log));
  for (const source of [{ session: "s" }, { history: past(log) }]) {
    const turn = await app.open({ ...reading, ...source, budget: limit(8000) });
    t.match(turn.tools, [{ name: "read_result", builtin: true, inputSchema: { required: ["handle"] } }]);
    const [argument, content] = handlesIn(turn.history);
    t.equal(await readAll(app, turn, argument), words(100, "echo\n"));
    t.equal(await readAll(app, turn, content), log);
    t.strictSame(await app.ok("GET", `/turns/${turn.id}/results/${content}`), { text: log });
  }
});

t.test("a handle from the loop still reads once the exchange has long left the window", async (t) => {
  const app = await startApp(t);
  const request = { builtins: ["read_result"], session: "s", conversation: "messages", budget: limit(4000) };
  const first = await app.open(request);
  const [handle] = handlesIn((await app.step(first, [calling(call("c")), result("c", log)])).loop);
  await app.finish(first, [assistant("done")]);
  await app.append(
    "s",
    Array.from({ length: 300 }, () => user(words(100))),
  );
  app.runtime.caches.forget();
  const turn = await app.open(request);
  const found = await ask(app, turn, "read_result", { handle, query: "LINE 899:", offset: null });
  t.equal(found.content, `${log.indexOf("line 899")}: ${log.split("\n")[899]}`);
  await app.finish(turn, []);
  t.match(
    (await app.stored("s")).at(-1),
    { role: "tool", content: found.content },
    "the answer is stored as any result",
  );
});

t.test(
  "a handle from another session or subject finds nothing, even where the text is the same",
  async (t) => {
    const app = await startApp(t);
    const open = (owner) => app.open({ ...reading, history: past(log), ...owner });
    const [, handle] = handlesIn((await open({ subject: "ada", session: "a" })).history);
    for (const owner of [{ subject: "ada", session: "b" }, { subject: "bo" }, {}]) {
      const turn = await open(owner);
      t.match(await ask(app, turn, "read_result", { handle }), {
        isError: true,
        content: /^Nothing in this conversation/,
      });
      t.equal((await app.get(`/turns/${turn.id}/results/${handle}`)).status, 404);
    }
  },
);

t.test("what a view hides stays hidden, in a result and among calls that were left out", async (t) => {
  const app = await startApp(t, { tools: { run: { view: "{{ value.shown }}", budgetTokens: 50 } } });
  const secret = JSON.stringify({ shown: words(200), hidden: "s3cret" });
  const turn = await app.open({ ...reading, history: past(secret), budget: limit(2000) });
  t.equal(await readAll(app, turn, handlesIn(turn.history)[1]), words(200));

  const rounds = Array.from({ length: 80 }, (_, n) => [
    calling(call(`c${n}`, "run")),
    result(`c${n}`, secret),
  ]);
  const { loop } = await app.step(turn, rounds.flat());
  const [note] = handlesIn(loop[0]);
  const { text } = await app.ok("GET", `/turns/${turn.id}/results/${note}`);
  t.match(text, `assistant calls run: {}\ntool run: ${words(200)}\n`);
  t.notMatch(text, "s3cret");
});

t.test("gives back the attachments of a folded result", async (t) => {
  const app = await startApp(t);
  const attachments = [{ kind: "image", url: "https://example.com/a.png" }];
  const history = past("a chart").with(2, { ...result("c", "a chart"), attachments });
  const turn = await app.open({ ...reading, session: "s", history });
  t.match(turn.history[2], { content: /2 tokens in all and 1 attached/, attachments: undefined });
  t.strictSame(
    (await ask(app, turn, "read_result", { handle: handlesIn(turn.history)[1] })).attachments,
    attachments,
  );
});

t.test("read_skill reads only what is on offer, and wrong arguments are told how to call", async (t) => {
  const skills = { refunds: { instructions: "Ask for the order." }, secret: { instructions: "No." } };
  const app = await startApp(t, {
    skills,
    agents: { a: { offerSkills: ["refunds"], builtins: ["read_skill"] } },
  });
  const turn = await app.open({ agent: "a" });
  t.strictSame((await ask(app, turn, "read_skill", { name: "refunds" })).content, "Ask for the order.");
  t.match(await ask(app, turn, "read_skill", { name: "secret" }), {
    isError: true,
    content: /no offered skill "secret". Nearest: "refunds"/,
  });
  for (const args of ["{", "[]", { skill: "refunds" }])
    t.match(await ask(app, turn, "read_skill", args), {
      isError: true,
      content: /Call read_skill with .*"required":\["name"\]/,
    });
});

t.test("answers go among the caller's results in call order, and never replace one", async (t) => {
  const app = await startApp(t, {
    skills: { a: { instructions: "A." } },
    agents: { a: { offerSkills: ["a"] } },
  });
  const turn = await app.open({ agent: "a", builtins: ["read_skill"] });
  const skill = (id) => call(id, "read_skill", '{"name":"a"}');
  const { loop, receipt } = await app.step(turn, [
    calling(skill("1"), call("2"), skill("3"), skill("4")),
    result("2", "mine"),
    result("4", "mine too"),
  ]);
  t.strictSame(loop.slice(1), [
    result("1", "A."),
    result("2", "mine"),
    result("3", "A."),
    result("4", "mine too"),
  ]);
  t.strictSame(receipt.repairs, []);
  t.match(await app.refuse({ builtins: ["read_skill"], tools: [{ name: "read_skill" }] }), {
    status: 400,
    issues: [{ path: "/builtins" }],
  });
});
