import { join } from "node:path";
import t from "tap";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { startApp } from "../support/turns.js";
import { reports } from "./reports.js";

t.test("usage on a SQLite file", (t) => reports(t, () => join(t.testdir(), `${crypto.randomUUID()}.db`)));

t.test("usage on PostgreSQL", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  await reports(t, () => server.createDatabase());
});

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
