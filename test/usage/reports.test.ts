import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { join } from "node:path";
import t from "tap";
import { startService } from "../support/service.js";
import { chat, limit, startApp } from "../support/turns.js";
import { reports } from "./reports.js";

await t.test("in memory", (t) => reports(t, () => undefined));

for (const format of ["format-1", "format-2"]) {
  t.test(`the turns of a store of ${format} are counted, and found by their words`, async (t) => {
    const file = gunzipSync(readFileSync(new URL(`../releases/${format}.db.gz`, import.meta.url)));
    const service = await startService(t, { db: join(t.testdir({ db: file }), "db") });
    const { items } = (await service.get("/turns")).body;
    const finishes = await Promise.all(
      items.map(async ({ id }) => (await service.get(`/turns/${id}`)).body.finish),
    );
    const inputTokens = finishes.reduce((sum, finish) => sum + (finish?.usage.inputTokens ?? 0), 0);
    const { total } = (await service.get(`/apps/${items[0].app}/usage`)).body;
    t.hasStrict(total, { turns: items.length, calls: 4, unpricedCalls: 2, inputTokens });
    t.match((await service.get(`/turns?q=${encodeURIComponent("日本")}`)).body.items, {
      length: 1,
      0: { model: "gemini-2.5-pro" },
    });
  });
}

t.test("bad input is refused with its cause", async (t) => {
  const app = await startApp(t);
  const { id } = await app.open({});
  const rate = async (body, turn = id) => (await app.post(`/turns/${turn}/feedback`, body)).body;
  const get = async (url) => (await app.get(url)).body;
  t.match(await rate({ name: "thumbs", value: "up" }), { status: 400, issues: [{ path: "/value" }] });
  t.match(await rate({ name: "thumbs", value: 1 }, "missing"), { defect: "not-found" });
  for (let n = 0; n < 100; n++) await rate({ name: `n${n}`, value: n });
  t.match(await rate({ name: "more", value: 1 }), { status: 400, detail: /100 names/ });
  t.match(await rate({ name: "n0", value: 1 }), { value: 1 });
  t.match(await get("/apps/default/usage?groupBy=week"), {
    status: 400,
    detail: /agent, model, version, day/,
  });
  t.match(await get("/apps/default/usage?since=yesterday"), { status: 400, issues: [{ path: "/since" }] });
  t.match(await get("/apps/defualt/usage"), { defect: "not-found" });
  t.match(await get("/turns?q=%25"), { status: 400, detail: /needs a word/ });
});

t.test("a figure that cannot be true spoils no total", async (t) => {
  const app = await startApp(t);
  for (const usage of [{ inputTokens: Number.MAX_SAFE_INTEGER }, { inputTokens: 5, cachedTokens: 6 }]) {
    await app.finish(await app.open({ model: "gpt-4o" }), [], { usage });
  }
  t.hasStrict((await app.ok("GET", "/apps/default/usage")).total, {
    inputTokens: 5,
    costUsd: 0,
    unpricedCalls: 1,
  });
});

t.test("a turn is tallied the same from memory as from its record, and once", async (t) => {
  const seen = [];
  for (const remembers of [true, false]) {
    const app = await startApp(t, {}, { now: () => 1e12 });
    await app.append("s", chat(40));
    const request = { session: "s", brief: "Grüße from Oslo", model: "gpt-4o", budget: limit(300) };
    const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
    await app.ok("POST", "/turns", request, { traceparent });
    await app.finish(await app.open(request), [], { usage: { inputTokens: 250, outputTokens: 5 } });
    const stale = new Map(app.runtime.newTallies);
    t.equal(stale.size, 2);
    if (!remembers) app.runtime.newTallies.clear();
    await app.ok("GET", "/apps/default/usage");

    // As if another replica had tallied both, and a change to one were then the only one noted.
    const [first] = stale.keys();
    await app.ok("POST", `/turns/${first}/feedback`, { name: "thumb", value: 1 });
    app.runtime.newTallies.set(first, stale.get(first));
    const found = async (query) => (await app.ok("GET", `/turns?app=default&${query}`)).items.length;
    const counts = await Promise.all(
      ["q=oslo", "model=gpt-4o", "cut=true", `traceId=${"a".repeat(32)}`].map(found),
    );
    t.strictSame(counts, [2, 2, 2, 1]);
    seen.push((await app.ok("GET", "/apps/default/usage")).total);
  }
  t.hasStrict(seen[0], { turns: 2, calls: 1, inputTokens: 250 });
  t.strictSame(seen[0], seen[1]);
});
