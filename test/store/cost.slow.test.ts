import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import t from "tap";
import { openDatabase } from "../../src/store/open-database.ts";
import { builderFor } from "../../src/store/sql/builder.ts";
import { rowOf } from "../../src/store/sql/database.ts";
import { listTurns } from "../../src/store/sql/list-turns.ts";
import { readTail } from "../../src/store/sql/messages.ts";
import { sessionStore } from "../../src/store/sql/sessions.ts";
import { readSources } from "../../src/store/sql/sources.ts";
import { compile, rawQuery } from "../../src/store/sql/statement.ts";
import { tagKey } from "../../src/store/sql/text.ts";
import { needsPostgres, runSql, startPostgres } from "../support/postgres.ts";
import { chat, startApp, words } from "../support/turns.ts";
import { APP, append, change, message, newFile, open, opened } from "./fixtures.ts";

t.setTimeout(300_000);

const MANY = 10_000;
const page = { limit: 5 };
const names = { app: APP, session: "s", subject: "ada" };

/** Reads whose cost must not depend on the size of the store. */
const reads = {
  sources: (reader) => readSources(reader, { ...names, tokens: 50 }),
  "sources far behind": (reader) =>
    readSources(reader, { ...names, tokens: 50, have: { sessionId: "S", length: 1, summaryRevision: 0 } }),
  "sources up to date": (reader) =>
    readSources(reader, {
      ...names,
      tokens: 1e9,
      have: { sessionId: "S", length: MANY - 1, summaryRevision: 0 },
    }),
  sessions: (reader) => sessionStore(reader).list(APP, undefined, page),
  "a subject's sessions": (reader) => sessionStore(reader).list(APP, "ada", page),
  "tail before an edit": (reader) => readTail(reader, "S", MANY / 2, 50, 0),
  tail: (reader) => readTail(reader, "S", MANY / 2, 50),
};
for (const value of ["rare", "common"]) {
  const filters = [
    {},
    { agent: value },
    { session: value },
    { subject: value },
    { tags: [{ key: "k", value }] },
  ];
  for (const filter of filters) {
    for (const more of [
      {},
      { app: APP },
      { app: "rare" },
      { since: 2, until: MANY / 2 },
      { app: APP, after: `${MANY / 2} x` },
    ]) {
      const query = { ...page, ...filter, ...more };
      reads[`list ${JSON.stringify(query)}`] = (reader) => listTurns(reader, query);
    }
  }
}

async function fill(store) {
  await append(
    store,
    "s",
    Array.from({ length: MANY }, () => message("m")),
    { subject: "ada", newId: "S" },
  );
  await change(store, "ada", "k", "1");
  await open(store, names);
  for (const app of [APP, "rare"])
    await open(store, { app, agent: "rare", session: "rare", subject: "rare", tags: { k: "rare" } });
}

t.test("SQLite answers each read from an index, in order", async (t) => {
  const file = newFile();
  await fill(await opened(t, file));
  const database = await openDatabase(file);
  const handle = new Sqlite(file, { readonly: true });
  t.teardown(() => (handle.close(), database.close()));

  for (const [name, read] of Object.entries(reads)) {
    const steps = [];
    await read({
      run(queries) {
        for (const { statement, values } of queries.filter(Boolean)) {
          const { sql: text, bind } = compile(builderFor("sqlite"), statement);
          steps.push(
            ...handle
              .prepare(`explain query plan ${text}`)
              .all(bind(values))
              .map(({ detail }) => detail),
          );
        }
        return database.run(queries);
      },
    });
    // With no filter, the newest turns are the end of the index on time.
    const allowed =
      name === `list ${JSON.stringify(page)}`
        ? /^SCAN hit USING COVERING INDEX turns_by_time/
        : /^SCAN (found|one|CONSTANT ROW)/;
    t.strictSame(
      steps.filter((step) => /SCAN|TEMP B-TREE|AUTOMATIC/.test(step) && !allowed.test(step)),
      [],
      name,
    );
    const [, filter] = /"(agent|session|subject|tag)s?":/.exec(name) ?? [];
    if (filter) t.match(steps.join(), `_by_${filter} (${filter}=?`);
  }
});

t.test("PostgreSQL visits few rows for each read, with statistics or without", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  await fill(await opened(t, server.url));
  await runSql(
    server.url,
    `insert into mullion.turns select 'bulk' || n, '${APP}', 'common', 'common', 'common', null, null, n, n, '{}', '', '' from generate_series(2, ${MANY}) n;
     insert into mullion.tags select 'bulk' || n, '${tagKey("k", "common")}', '${APP}', n from generate_series(2, ${MANY}) n`,
  );
  const database = await openDatabase(server.url);
  t.teardown(() => database.close());
  const visits = rawQuery(
    sql`select sum(pg_stat_get_xact_tuples_returned(oid))::int as count from pg_class where relnamespace = 'mullion'::regnamespace`,
  );

  for (const statistics of ["select 1", "analyze"]) {
    await runSql(server.url, statistics);
    for (const [name, read] of Object.entries(reads)) {
      const visited = await database.hold("read", async (tx) => {
        const before = await rowOf(tx, visits);
        await read(tx);
        return (await rowOf(tx, visits)).count - before.count;
      });
      t.ok(visited < 60, `${name}: ${visited} rows`);
    }
  }
});

t.test("a recorded turn takes less than 4 kB of a SQLite file, however long its window", async (t) => {
  const TURNS = 100;
  const file = newFile();
  const app = await startApp(t, { workspace: { identity: words(2000) } }, { db: file });
  const handle = new Sqlite(file, { readonly: true });
  t.teardown(() => handle.close());
  const bytes = () =>
    handle.pragma("page_count", { simple: true }) * handle.pragma("page_size", { simple: true });
  const request = { session: "s", subject: "ada", format: "anthropic", model: "claude-sonnet-4-5" };
  await app.append("s", chat(100, 50), "ada");
  t.ok((await app.open(request)).receipt.inputTokens > 8000);

  const before = bytes();
  for (let turn = 0; turn < TURNS; turn++) await app.open({ ...request, brief: `Question ${turn}` });
  const each = (bytes() - before) / TURNS;
  t.ok(each > 1000 && each <= 4096, `${each} bytes a turn`);
});
