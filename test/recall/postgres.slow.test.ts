import t from "tap";
import { newFile } from "../store/fixtures.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { onAnyStore, vectorsOnAnyStore } from "./stores.js";

t.test("PostgreSQL ranks as SQLite does", needsPostgres(), async (t) => {
  const server = await startPostgres();
  await t.test("on both", async (t) =>
    t.same(await onAnyStore(t, server.url), await onAnyStore(t, newFile())),
  );
  await t.test("vectors", async (t) => vectorsOnAnyStore(t, await server.createDatabase()));
  server.close();
});
