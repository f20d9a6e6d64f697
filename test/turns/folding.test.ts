import t from "tap";
import { assistant, call, calling, codesOf, limit, result, startApp, user, words } from "../support/turns.js";

const STUB = /^\[folded: [\d,]+ tokens in all\]$/;
const round = (n, size = 200, name = "read") => [calling(call(`c${n}`, name)), result(`c${n}`, words(size))];
const exchange = (n, size) => [user(`question ${n}`), ...round(n, size), assistant(`answer ${n}`)];
const resultsOf = (messages) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const foldedIn = (messages) => resultsOf(messages).map((text) => STUB.test(text));
const asMessages = { conversation: "messages" };

for (const layout of ["system", "cache"]) {
  t.test(`folds in batches, and keeps the prompt's start between them: ${layout}`, async (t) => {
    const app = await startApp(t);
    const turn = await app.open({ ...asMessages, layout, folding: { keepCalls: 2, afterTokens: 500 } });
    t.strictSame(turn.receipt.folding, { calls: 0, savedTokens: 0 });
    const steps = [];
    for (let n = 1; n <= 8; n++) steps.push(await app.step(turn, round(n)));
    t.strictSame(
      steps.map(({ receipt }) => receipt.folding.calls),
      [0, 0, 0, 0, 3, 3, 3, 6],
    );
    t.strictSame(
      steps.map(({ receipt }) => receipt.cache.brokenBy),
      [null, null, null, null, "folding", null, null, "folding"],
    );
    t.strictSame(foldedIn(steps[6].loop), [true, true, true, false, false, false, false]);
    t.strictSame(steps[7].receipt.repairs, []);
    t.ok(
      steps[7].receipt.cache.reusedTokens > steps[4].receipt.cache.reusedTokens,
      "a batch leaves the ones before it cached",
    );

    const plain = await app.open({ ...asMessages, layout });
    const whole = await app.step(
      plain,
      [1, 2, 3, 4, 5, 6, 7, 8].flatMap((n) => round(n)),
    );
    t.equal(whole.receipt.inputTokens - steps[7].receipt.inputTokens, steps[7].receipt.folding.savedTokens);
    t.equal(whole.receipt.folding, undefined);
  });

  for (const holder of ["stored", "held", "held with no session"]) {
    t.test(`folds past exchanges before it evicts any: ${layout}, ${holder}`, async (t) => {
      const app = await startApp(t);
      const history = Array.from({ length: 12 }, (_, n) => exchange(n, 400)).flat();
      if (holder === "stored") await app.append("s", history);
      const request = {
        ...asMessages,
        layout,
        session: holder.endsWith("session") ? undefined : "s",
        history: holder === "stored" ? undefined : history,
        budget: limit(3000),
      };
      t.ok((await app.dry(request)).receipt.history.dropped > 0);
      const turn = await app.open({ ...request, folding: {} });
      t.strictSame(turn.receipt.history, { kept: 48, dropped: 0 });
      t.strictSame(foldedIn(turn.history), [...Array(7).fill(true), ...Array(5).fill(false)]);
      const said = (messages) => messages.filter(({ role }) => role !== "tool");
      t.strictSame(said(turn.history), said(history));
      if (holder === "stored")
        t.match(resultsOf(await app.stored("s")), resultsOf(history), "what is stored stays whole");
    });
  }
}

t.test("a session's next turn keeps what its last one folded, and folds no more than that", async (t) => {
  const app = await startApp(t);
  const request = { session: "s", layout: "cache", folding: { keepCalls: 1, afterTokens: 500 } };
  const first = await app.open(request);
  for (let n = 1; n <= 5; n++) await app.step(first, round(n));
  await app.finish(first, [assistant("done")]);
  app.runtime.caches.forget();
  const second = await app.open(request);
  t.strictSame(foldedIn(second.history), [true, true, true, false, false]);
  t.strictSame((await app.ok("POST", `/turns/${second.id}/replay`, {})).history, second.history);
});

t.test("with no session, each turn finds the same batches", async (t) => {
  const app = await startApp(t);
  const history = Array.from({ length: 12 }, (_, n) => exchange(n, 140)).flat();
  const calls = [];
  for (let n = 1; n <= 12; n++) {
    const turn = await app.dry({
      layout: "cache",
      history: history.slice(0, 4 * n),
      folding: { keepCalls: 1, afterTokens: 500 },
    });
    calls.push(turn.receipt.folding.calls);
  }
  t.strictSame(calls, [0, 0, 0, 0, 4, 4, 4, 7, 7, 7, 10, 10]);
});

t.test("folds a long argument, and leaves the short ones and exact numbers", async (t) => {
  const app = await startApp(t);
  const args = `{"path":"a.ts","id":12345678901234567890,"text":"${words(300)}"}`;
  const history = [user("go"), calling(call("c", "write", args)), result("c", "ok"), assistant("done")];
  const turn = await app.dry({
    ...asMessages,
    session: "s",
    history,
    folding: { keepCalls: 0, afterTokens: 0 },
  });
  t.equal(
    turn.history[1].toolCalls[0].arguments,
    '{"path":"a.ts","id":12345678901234567890,"text":"[folded: 300 tokens in all]"}',
  );
  t.equal(turn.history[2].content, "ok");
});

t.test("never folds results that the model has yet to see", async (t) => {
  const app = await startApp(t);
  const turn = await app.open({ folding: { keepCalls: 0, afterTokens: 0 } });
  await app.step(turn, round(1));
  t.strictSame(foldedIn((await app.step(turn, round(2))).loop), [true, false]);
});

t.test("folds a tool with fold: false only when nothing else is left to fold", async (t) => {
  const app = await startApp(t, { tools: { plan: { fold: false } } });
  const turn = await app.open({ folding: { keepCalls: 1, afterTokens: 0 }, budget: limit(1500) });
  await app.step(turn, round(3, 600, "plan"));
  await app.step(turn, round(6, 600));
  t.strictSame(foldedIn((await app.step(turn, round(9, 600))).loop), [false, true, false]);
  t.strictSame(foldedIn((await app.step(turn, round(12, 1000))).loop), [true, true, true, false]);
});

t.test("with folding, a cut keeps the head and the tail", async (t) => {
  const app = await startApp(t, { tools: { capped: { budgetTokens: 100 } } });
  const log = `START ${words(5000)} END`;
  const turn = await app.open({ folding: {}, budget: limit(2000) });
  const { loop, receipt } = await app.step(turn, [
    calling(call("a", "capped"), call("b")),
    result("a", log),
    result("b", log),
  ]);
  for (const text of resultsOf(loop))
    t.match(text, /^START word.* \(5,002 tokens in all\)… \[cut\]\n.*word END$/);
  t.ok(loop[1].content.length < 500 && loop[2].content.length > 4000);
  t.strictSame(codesOf(receipt.warnings), ["result-cut"]);
});

t.test("a batch takes reasoning that is bound to the prompt with it, and leaves any other", async (t) => {
  const app = await startApp(t);
  const signaturesBy = async (model) => {
    const turn = await app.open({
      format: "anthropic",
      model,
      tools: [{ name: "read" }],
      folding: { keepCalls: 1, afterTokens: 300 },
    });
    const seen = [];
    for (let n = 1; n <= 4; n++) {
      const [asked, answered] = round(n);
      const reasoning = {
        provider: "anthropic",
        blocks: [{ type: "thinking", thinking: "hm", signature: `sig${n}` }],
      };
      const { request } = await app.step(turn, [{ ...asked, reasoning }, answered]);
      seen.push(
        JSON.stringify(request)
          .match(/(?<=sig)\d/g)
          ?.join("") ?? "",
      );
    }
    return seen;
  };
  t.strictSame(await signaturesBy("claude-fable-5-1"), ["1", "12", "", "4"]);
  t.strictSame(await signaturesBy("claude-sonnet-4-5"), ["1", "12", "123", "1234"]);
});
