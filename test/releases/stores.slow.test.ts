import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import pg from "pg";
import t from "tap";
import { migrate } from "../../src/store/migrations/migrate.js";
import { PipelinedTransaction } from "../../src/store/postgres/transaction.js";
import { LAYOUTS } from "../../src/store/sql/tables.js";
import { inflate } from "../../src/store/sqlite/deflate.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { startService } from "../support/service.js";
import { call, calling, result } from "../support/turns.js";

const unzip = (file) => gunzipSync(readFileSync(new URL(file, import.meta.url)));
const formats = readdirSync(new URL(".", import.meta.url)).flatMap(
  (file) => /^(.+)\.db\.gz$/.exec(file)?.[1] ?? [],
);

t.ok(formats.length > 0, "there is a store to open");

/** The same rows on PostgreSQL, in the tables that its own migrations made at that format. */
async function onPostgres(t, file) {
  const server = await startPostgres();
  t.teardown(server.close);
  const [source, client] = [
    new Sqlite(file),
    new pg.Client({ connectionString: server.url, pipeline: true }),
  ];
  await client.connect();
  const tx = new PipelinedTransaction(client, "write", { lockMs: 0, answerMs: 0 });
  await migrate(tx, source.prepare("select version from mullion_format").pluck().get());
  const tables = source.prepare(
    "select name from sqlite_schema where type = 'table' and name != 'mullion_format'",
  );
  for (const table of tables.pluck().all()) {
    for (const row of source.prepare(`select * from ${table}`).raw().all()) {
      const cells = row.map((cell) =>
        cell instanceof Uint8Array && LAYOUTS[table].deflated ? inflate(cell) : cell,
      );
      await client.query(`insert into mullion.${table} values (${row.map((_, at) => `$${at + 1}`)})`, cells);
    }
  }
  source.close();
  await client.end();
  return server.url;
}

const stores = formats.flatMap((format) => [
  [`${format} on SQLite`, format, {}, (_t, file) => file],
  [`${format} on PostgreSQL`, format, needsPostgres(), onPostgres],
]);

for (const [name, format, needs, place] of stores) {
  t.test(`opens a store of ${name} whole, and goes on with it`, needs, async (t) => {
    const { unfinished, answers } = JSON.parse(unzip(`${format}.json.gz`).toString());
    const folder = t.testdir({ "store.db": unzip(`${format}.db.gz`) });
    const service = await startService(t, { db: await place(t, join(folder, "store.db")) });
    t.match((await service.get("/apps/default/sessions")).body.items, [
      { session: "s", title: /^question 0$/ },
    ]);

    // A later release may add fields, and change none.
    for (const [path, answer] of Object.entries(answers))
      t.hasStrict((await service.get(path)).body, answer, path);

    const { system, history } = answers[`/turns/${unfinished}`];
    const messages = [calling(call("new")), result("new", "r")];
    t.hasStrict((await service.post(`/turns/${unfinished}/steps`, { messages })).body, {
      step: 1,
      system,
      history,
    });
    t.match((await service.post(`/turns/${unfinished}/finish`, {})).body, { appended: 3 });
    t.match((await service.post("/apps/default/replays", { version: "live" })).body, {
      total: 5,
      refused: 0,
    });
  });
}
