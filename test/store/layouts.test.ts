import Sqlite from "better-sqlite3";
import t from "tap";
import { migrate } from "../../src/store/migrations/migrate.ts";
import { LAYOUTS, TABLES } from "../../src/store/sql/tables.ts";
import { Connection } from "../../src/store/sqlite/connection.ts";

t.test("the layouts agree with the tables that the migrations make", async (t) => {
  const handle = new Sqlite(":memory:");
  t.teardown(() => handle.close());
  await new Connection(handle).transaction("write", migrate);
  const names = (query) => handle.prepare(query).pluck().all();
  t.strictSame(
    names("select name from sqlite_schema where type = 'table'").sort(),
    [...TABLES, "mullion_format", "unfinished_writes"].sort(),
  );

  t.strictSame(
    TABLES.filter((table) => !LAYOUTS[table].of && !LAYOUTS[table].ofSubjectName)
      .sort()
      .join(" "),
    "apps calibrations claims keys labels sessions subjects tallies turns untallied usage_totals vector_leases vector_models versions",
    "only these go with no owner, so they must hold no user's text or be owners themselves",
  );

  for (const [table, { key, of = {}, ofSubjectName, deflated }] of Object.entries(LAYOUTS)) {
    t.strictSame(
      names(`select name from pragma_table_info('${table}') where pk > 0 order by pk`),
      key,
      table,
    );
    if (deflated)
      t.strictSame(names(`select type from pragma_table_info('${table}') where name = '${deflated}'`), [
        "ANY",
      ]);
    const conditions = Object.values(of).map((column) => `${column} = ''`);
    if (ofSubjectName) conditions.push("app = '' and subject = ''");
    for (const condition of conditions) {
      const { detail } = handle.prepare(`explain query plan select 1 from ${table} where ${condition}`).get();
      t.match(detail, /^SEARCH/, `${table} is found by ${condition} through an index`);
    }
  }
});
