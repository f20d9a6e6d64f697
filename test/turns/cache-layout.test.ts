import t from "tap";
import {
  assistant,
  call,
  calling,
  chat,
  limit,
  result,
  sectionOf,
  startApp,
  user,
  words,
} from "../support/turns.js";

const at = (minute) => new Date(Date.UTC(2026, 2, 2, 9, minute)).toISOString();

t.test("sends the same bytes through the end of history as the clock moves", async (t) => {
  const app = await startApp(t, { state: { s: { render: "{{ value }}" } }, workspace: { memory: "M" } });
  await app.append("s", chat(3));
  const request = {
    session: "s",
    layout: "cache",
    format: "openai-chat",
    model: "gpt-4o",
    documents: [{ text: "D" }],
    state: { s: "S" },
  };
  const first = await app.open({ ...request, now: at(0) });
  const second = await app.read(await app.open({ ...request, now: at(1) }));
  t.strictSame(second.request.messages.slice(0, 7), first.request.messages.slice(0, 7));
  t.equal(
    second.context,
    ["render.s", "memory", "doc.0", "sys.time"].map((id) => sectionOf(second, id).text).join("\n\n"),
  );
  t.equal(second.system, sectionOf(second, "sys.rules").text);
  const { tools, system, history } = second.receipt.spend;
  t.strictSame(second.receipt.cache, { reusedTokens: tools + system + history, brokenBy: null });
});

t.test("names what broke the run", async (t) => {
  const app = await startApp(t);
  const cacheOf = async (request) =>
    (await app.open({ session: "s", conversation: "messages", ...request })).receipt.cache;
  const first = await app.open({ session: "s", conversation: "messages" });
  t.strictSame(first.receipt.cache, { reusedTokens: 0, brokenBy: null });
  const step = await app.step(first, [calling(call("c")), result("c", "r")]);
  t.strictSame(step.receipt.cache, { reusedTokens: first.receipt.inputTokens, brokenBy: null });
  await app.finish(first, [assistant("ok")]);
  t.strictSame(await cacheOf({}), { reusedTokens: step.receipt.inputTokens, brokenBy: null });
  t.equal((await cacheOf({ memoryWindow: 1 })).brokenBy, "eviction");
  t.equal((await cacheOf({ now: at(1) })).brokenBy, "sys.time");
  t.equal((await cacheOf({ now: at(1), skillInstructions: "x" })).brokenBy, "skills.extra");
  t.equal((await cacheOf({ now: at(1) })).brokenBy, "skills.extra");
  t.strictSame(await cacheOf({ tools: [{ name: "t" }] }), { reusedTokens: 0, brokenBy: "tools" });
  t.strictSame(await cacheOf({ model: "gpt-4o" }), { reusedTokens: 0, brokenBy: "model" });
});

t.test("counts a transcript that only grew as repeated", async (t) => {
  const app = await startApp(t);
  await app.append("s", chat(9));
  const first = await app.open({ session: "s" });
  await app.finish(first, [assistant("ok")]);
  const { tools, system } = first.receipt.spend;
  t.strictSame((await app.open({ session: "s" })).receipt.cache, {
    reusedTokens: tools + system,
    brokenBy: null,
  });
});

const ways = {
  stored: () => ({ session: "s" }),
  "held, in a session": (history) => ({ session: "s", history }),
  "held, with no session": (history) => ({ history }),
};
const bounds = { tokens: { budget: limit(1500) }, memoryWindow: { memoryWindow: 40 } };

for (const [way, where] of Object.entries(ways)) {
  for (const [bound, settings] of Object.entries(bounds)) {
    t.test(`evicts in large steps and never wanders back: ${way}, by ${bound}`, async (t) => {
      const app = await startApp(t);
      const history = [];
      const cuts = [];
      for (let n = 0; n < 70; n++) {
        const brief = `q${n} ${words(n % 5 === 0 ? 90 : 2)}`;
        const turn = await app.open({ ...where(history), ...settings, layout: "cache", brief, now: at(n) });
        if (
          turn.receipt.maxInputTokens > turn.receipt.limitTokens ||
          turn.history.length > settings.memoryWindow
        )
          t.fail("over its bound");
        cuts.push(turn.receipt.history.dropped);
        history.push(user(brief), assistant(words(30)));
        await app.finish(turn, history.slice(-1));
      }
      t.strictSame(
        cuts,
        cuts.toSorted((a, b) => a - b),
      );
      const evictions = new Set(cuts).size - 1;
      t.ok(evictions >= 4 && evictions <= 9, `${evictions} evictions`);
    });
  }
}

t.test("does not wander back with no session as documents grow and shrink", async (t) => {
  const app = await startApp(t);
  const cuts = [];
  for (let n = 40; n < 70; n++) {
    const documents = [{ text: words(n % 2 ? 20 : 400) }];
    const turn = await app.dry({ layout: "cache", history: chat(n, 36), documents, budget: limit(2000) });
    cuts.push(turn.receipt.history.dropped);
  }
  t.strictSame(
    cuts,
    cuts.toSorted((a, b) => a - b),
  );
  t.ok(cuts.at(-1) > cuts[0]);
});

t.test("holds a new summary back until the next eviction", async (t) => {
  const app = await startApp(t);
  await app.append("s", chat(40, 30));
  const request = { session: "s", layout: "cache", budget: limit(1000) };
  const first = await app.open(request);
  const { throughSeq } = first.receipt.history.droppedRange;
  await app.ok("PUT", "/apps/default/sessions/s/summary", { text: "Earlier.", throughSeq });

  const waiting = await app.open(request);
  t.equal(waiting.system, first.system);
  t.equal(waiting.receipt.history.pendingThroughSeq, throughSeq);
  await app.append("s", chat(12, 30));
  const evicted = await app.open(request);
  t.match(evicted, {
    system: /Earlier\.$/,
    receipt: { history: { summarised: throughSeq, reason: "eviction" } },
  });

  await app.ok("PUT", "/apps/default/sessions/s/summary", { text: "Later.", throughSeq: throughSeq + 2 });
  app.runtime.caches.forget();
  t.equal((await app.open(request)).system, evicted.system);
});

t.test("starts afresh where a caller has trimmed the history that it holds", async (t) => {
  const app = await startApp(t);
  const request = { session: "s", layout: "cache", budget: limit(1000) };
  const history = chat(30, 30);
  t.ok((await app.open({ ...request, history })).receipt.history.dropped > 0);
  t.equal((await app.open({ ...request, history: chat(40, 1).slice(20) })).receipt.history.dropped, 0);
});

t.test("is not bound by the cut of a turn that had another agent, memoryWindow or history", async (t) => {
  const app = await startApp(t, { agents: { side: { prompt: "P", budget: limit(300) } } });
  await app.append("s", chat(20));
  const request = { session: "s", layout: "cache" };
  for (const odd of [{ memoryWindow: 0 }, { agent: "side" }, { history: chat(10, 50), budget: limit(300) }]) {
    t.ok((await app.open({ ...request, ...odd })).receipt.history.dropped > 0);
    t.equal((await app.open(request)).receipt.history.kept, 40);
  }
});

t.test("cannot be combined with a transcript or format messages", async (t) => {
  const app = await startApp(t);
  for (const other of [{ conversation: "system" }, { format: "messages" }]) {
    t.match(await app.refuse({ layout: "cache", ...other }), { status: 400, issues: [{ path: "/layout" }] });
  }
});

t.test("uses a new summary at once where the last window held no history", async (t) => {
  const app = await startApp(t);
  await app.append("s", chat(4));
  const request = { session: "s", layout: "cache", memoryWindow: 0 };
  await app.open(request);
  await app.ok("PUT", "/apps/default/sessions/s/summary", { text: "They talked.", throughSeq: 8 });
  const { system, receipt } = await app.open(request);
  t.match(system, "They talked.");
  t.strictSame(receipt.history, { kept: 0, dropped: 0, summarised: 8 });
});

t.test("opens again on a session that is still empty", async (t) => {
  const app = await startApp(t);
  const request = { session: "s", layout: "cache", memoryWindow: 2 };
  await app.open(request);
  t.strictSame((await app.open(request)).receipt.history, { kept: 0, dropped: 0 });
});
