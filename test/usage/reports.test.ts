import { join } from "node:path";
import t from "tap";
import { startApp } from "../support/turns.js";
import { reports } from "./reports.js";

await t.test("on SQLite", (t) => reports(t, () => join(t.testdir(), `${crypto.randomUUID()}.db`)));

t.test("a search reads on past a long stretch of turns that do not match", async (t) => {
  const app = await startApp(t);
  const { id } = await app.open({ brief: "needle" });
  const { opening, ...head } = await app.runtime.store.turns.readEnds((await app.open({ brief: "hay" })).id);
  for (let n = 0; n < 1100; n++) {
    const copy = { id: `hay-${n}`, app: head.app, version: head.version, createdAt: head.createdAt + n };
    await app.runtime.store.turns.open({ head: copy, window: opening, appPieces: [], ownPieces: [] });
  }
  t.match(await app.ok("GET", "/turns?q=needle"), { items: [{ id }], nextCursor: null });
  t.equal((await app.ok("GET", "/apps/default/usage?groupBy=session")).total.turns, 1102);
});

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
