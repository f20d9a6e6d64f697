import assert from "node:assert/strict";
import t from "tap";
import {
  assistant,
  call,
  calling,
  chat,
  codesOf,
  limit,
  result,
  sectionOf,
  startApp,
  user,
  words,
} from "../support/turns.js";

const asMessages = { conversation: "messages" };
const round = (n, size) => [
  calling(call(`c${n}`, "write", JSON.stringify({ text: words(size) }))),
  result(`c${n}`, words(size)),
];
const log = Array.from({ length: 6000 }, (_, n) => `line ${n}: nothing to report`).join("\n");

t.test("a large past exchange is cut, and not dropped", async (t) => {
  const app = await startApp(t);
  const history = [user("Read the log"), calling(call("c")), result("c", log), assistant("A or B?")];
  for (const shape of [asMessages, {}, { layout: "cache" }, { layout: "cache", session: "s" }]) {
    const turn = await app.open({ ...shape, history, brief: "Do B", budget: { contextTokens: 32_000 } });
    t.strictSame(turn.receipt.history, { kept: 4, dropped: 0 });
    t.match(
      JSON.stringify(turn.history ?? turn.system),
      /Read the log.*line 0: .*\([\d,]+ tokens in all\)… \[cut\].*A or B\?/,
    );
    t.match(turn.receipt, { repairs: [{ code: "result-cut", seq: 3 }], warnings: [{ code: "result-cut" }] });
    t.ok(turn.receipt.maxInputTokens <= turn.receipt.limitTokens && turn.receipt.inputTokens > 15_000);
    const step = await app.step(turn, round(1, 100));
    t.equal(step.receipt.history.kept, 4);
    if (shape.layout) t.equal(step.receipt.cache.brokenBy, null, "the cut leaves room for the loop");
  }
});

t.test(
  "cuts its results and arguments first, then its longest texts, and leaves room for documents",
  async (t) => {
    const app = await startApp(t);
    const history = [user(words(3000, "long")), ...round(1, 500), assistant("A or B?")];
    const turn = await app.dry({
      ...asMessages,
      history,
      documents: [{ text: words(200) }],
      budget: limit(1000),
    });
    t.strictSame(codesOf(turn.receipt.repairs), ["text-cut", "argument-cut", "result-cut"]);
    t.equal(turn.history[3].content, "A or B?");
    t.equal(sectionOf(turn, "doc.0").fit, "kept");
    t.strictSame(codesOf((await app.dry({ ...asMessages, history, budget: limit(3500) })).receipt.repairs), [
      "argument-cut",
      "result-cut",
    ]);
  },
);

t.test("warns where not even the marks of the latest exchange fit", async (t) => {
  const app = await startApp(t);
  const needed = (await app.dry(asMessages)).receipt.maxInputTokens;
  const turn = await app.dry({ ...asMessages, history: chat(1, 500), budget: limit(needed + 10) });
  t.strictSame([turn.history, codesOf(turn.receipt.warnings)], [[], ["history-left-out"]]);
});

t.test(
  "a loop that outgrows its window is folded, then loses its oldest calls behind one note",
  async (t) => {
    const app = await startApp(t);
    const turn = await app.open({ ...asMessages, history: chat(3), budget: limit(2500) });
    let step;
    for (let n = 1; n <= 60; n++) {
      step = await app.step(turn, [...(n === 3 ? [user("Use tabs.")] : []), ...round(n, 150)]);
      assert.ok(step.receipt.maxInputTokens <= 2500 && step.receipt.history.kept > 0);
    }
    t.match(step.loop[0], { role: "user", content: /^\[left out here: \d+ messages with \d+ tool calls\]$/ });
    t.strictSame(step.loop[1], user("Use tabs."));
    t.match(step.loop[3].content, /^\[folded: 150 tokens/);
    t.strictSame(step.loop.slice(-2), round(60, 150));
    t.strictSame(codesOf(step.receipt.warnings), ["calls-left-out"]);
    t.equal((await app.finish(turn, [assistant("done")])).appended, 0);
  },
);

t.test("documents, memory and a transcript give way before a step is refused", async (t) => {
  const app = await startApp(t);
  const documents = [{ text: words(400, "first") }, { text: words(1300, "second") }];
  const turn = await app.open({ history: chat(20), documents, budget: limit(2000) });
  t.match(turn.system, /first.*second/s);
  const step = await app.step(turn, round(1, 300));
  t.strictSame(step.loop, round(1, 300));
  t.strictSame(codesOf(step.receipt.warnings), ["sections-changed"]);
  t.match(sectionOf(step, "doc.1"), { fit: "dropped", reason: "window-limit" });
  t.match(step.system, /first.*answer 19/s);
  t.equal(step.receipt.cache.brokenBy, "doc.1");

  app.runtime.caches.forget();
  const next = await app.step(turn, round(2, 20));
  t.strictSame([next.system, next.receipt.warnings], [step.system, []], "the new text is frozen in its turn");
  const { sections } = await app.ok("GET", `/turns/${turn.id}/steps/2`);
  t.equal(
    sections
      .filter(({ text, id }) => text && id !== "user")
      .map(({ text }) => text)
      .join("\n\n"),
    step.system,
  );
});

t.test("refuses a step only where its newest calls do not fit, and says what would help", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ budget: limit(500) });
  const calls = Array.from({ length: 100 }, (_, n) => call(`c${n}`));
  const { body } = await app.post(`/turns/${turn.id}/steps`, {
    messages: [calling(...calls), ...calls.map(({ id }) => result(id, "ok"))],
  });
  t.match(body, {
    defect: "window-overflow",
    detail: /not stored.*raise budget.contextTokens to [\d,]+ in a new turn; or send fewer calls/,
  });

  const refusal = await app.refuse({
    brief: words(2000),
    budget: { contextTokens: 2500, outputTokens: 1000 },
  });
  const [, contextTokens, outputTokens] =
    /contextTokens to (\d+).*outputTokens to (\d+); or shorten the brief/.exec(
      refusal.detail.replaceAll(",", ""),
    );
  for (const budget of [
    { contextTokens: +contextTokens, outputTokens: 1000 },
    { contextTokens: 2500, outputTokens: +outputTokens },
  ]) {
    const { receipt } = await app.dry({ brief: words(2000), budget });
    t.equal(receipt.maxInputTokens, receipt.limitTokens, "the advice is just enough");
  }
  t.match(
    (await app.refuse({ brief: words(9000), model: "gpt-4" })).detail,
    /To make it fit, use a model with a larger window; or shorten/,
  );
});

t.test("a result that comes steps late still finds its call", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({});
  await app.step(turn, [calling(call("slow"))]);
  await app.step(turn, round(1, 5));
  const { loop, receipt } = await app.step(turn, [result("slow", "at last")]);
  t.strictSame(loop, [calling(call("slow")), result("slow", "at last"), ...round(1, 5)]);
  t.strictSame(codesOf(receipt.repairs), ["result-moved"]);
});

t.test("a view runs once for a result, however many steps follow", async (t) => {
  const app = await startApp(t);
  let runs = 0;
  await app.runtime.versions.register("default", { tools: { write: { view: () => (runs++, words(100)) } } });
  const turn = await app.open({ folding: { afterTokens: 200 } });
  for (let n = 0; n < 20; n++) await app.step(turn, [calling(call(`c${n}`, "write")), result(`c${n}`, "{}")]);
  t.equal(runs, 20);
});
