import t from "tap";
import { assistant, call, calling, result, startApp, words } from "../support/turns.js";

const definition = ({ prompt = words(1500), tool = {}, ...settings } = {}) => ({
  defaults: { format: "anthropic", model: "claude-sonnet-4-5", ...settings },
  models: { "claude-*": { prices: { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5 } } },
  tools: { lookup: { description: "Look up.", ...tool } },
  agents: { a: { prompt, tools: ["lookup"] } },
});

/** Three turns of one session, each with two steps. */
async function record(t, settings) {
  const app = await startApp(t, definition(settings));
  const receipts = [];
  for (let n = 0; n < 3; n++) {
    const turn = await app.open({ agent: "a", session: "s" });
    receipts.push(turn.receipt);
    for (const size of [5, 400]) {
      const id = `c${n}-${size}`;
      receipts.push((await app.step(turn, [calling(call(id)), result(id, words(size))])).receipt);
    }
    await app.finish(turn, [assistant("Done.")]);
  }
  const replay = (changes, more) =>
    app.ok("POST", "/apps/default/replays", { definition: definition({ ...settings, ...changes }), ...more });
  return { ...app, receipts, replay };
}

t.test("the same definition changes no step and no cost", async (t) => {
  for (const settings of [{}, { layout: "cache" }, { format: undefined, model: "gpt-4o" }]) {
    const report = await (await record(t, settings)).replay({});
    t.hasStrict(report, {
      unchanged: 3,
      costDeltaUsd: 0,
      items: Array(3).fill({ totalTokenDelta: 0, newlyCut: [] }),
    });
  }
});

t.test("a change that only a step meets is found at that step", async (t) => {
  const app = await record(t);
  const changes = { tool: { budgetTokens: 50 } };
  const first = (await app.replay(changes)).items.at(-1);
  t.hasStrict(first, { outcome: "changed", step: 2, tokenDelta: 0, newlyCut: ["results"] });
  t.ok(first.totalTokenDelta < -300);
  t.equal(first.costDeltaUsd, (first.totalTokenDelta * 4) / 1e6);

  const again = (step) =>
    app.post(`/turns/${first.id}/replay`, { definition: definition(changes), step, diff: true });
  t.match((await again(1)).body, { step: 1, diff: { changed: false } });
  t.match((await again(2)).body, { step: 2, diff: { changed: true, tokenDelta: first.totalTokenDelta } });
  t.match((await again(3)).body, { defect: "not-found", detail: /latest is 2/ });
});

t.test("a step that would be refused refuses its turn", async (t) => {
  const app = await record(t);
  const budget = { contextTokens: app.receipts[0].maxInputTokens + 110, outputTokens: 100 };
  const { items } = await app.replay({ budget });
  t.match(items.at(-1), { outcome: "refused", step: 1, refusal: { defect: "window-overflow" } });
});

t.test("the change in cost follows the cache from turn to turn", async (t) => {
  const [before, after] = [await record(t), await record(t, { layout: "cache" })];
  const sum = ({ receipts }, cost) => receipts.reduce((total, receipt) => total + cost(receipt), 0) / 1e6;
  const was = sum(before, ({ inputTokens }) => 4 * inputTokens);
  const is = sum(after, ({ inputTokens, cache }) => 5 * inputTokens - 4.6 * cache.reusedTokens);
  t.equal((await before.replay({ layout: "cache" })).costDeltaUsd.toFixed(6), (is - was).toFixed(6));
  t.equal((await before.replay({ model: "nobody-knows" })).costDeltaUsd, undefined);
});
