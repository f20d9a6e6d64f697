import { sql, type SqlBool } from "kysely";
import type { Page, PageQuery } from "../contract/common.js";
import type { ListedSubject } from "../contract/subjects.js";
import { rowsOf, type Reader } from "./database.js";
import type { Owner } from "./layout.js";
import { pageOf } from "./pages.js";
import { statement, type Builder } from "./statement.js";
import { nameKey } from "./text.js";

interface Range {
  app: string;
  after: string;
  most: number;
}

/** A table's next subjects, found by skipping through its index rather than reading it. */
function subjectsIn(db: Builder, table: Owner, p: Range) {
  const rows = db.selectFrom(table).select("subject");
  const ofApp = rows.where("app", "=", p.app);
  // The index of turns starts with the subject, so it is skipped through for all apps.
  const next = (after: unknown) =>
    (table === "turns" ? rows : ofApp)
      .where(sql<SqlBool>`subject > ${after}`)
      .orderBy("subject")
      .limit(sql.lit(1));
  const isOfApp = ofApp.where(sql<SqlBool>`subject = found.key`).limit(sql.lit(1));
  return sql`select key from (
    with recursive found(key) as (
      select ${next(p.after)} union all select ${next(sql.ref("found.key"))} from found where key is not null
    ) select key from found where ${isOfApp} is not null limit ${p.most}
  ) as listed`;
}

const selectKeys = statement<Range>()((db, p) => {
  const lists = (["sessions", "subjects", "turns"] as const).map((table) => subjectsIn(db, table, p));
  const keys = sql<{ key: string }>`${sql.join(lists, sql` union `)} order by key limit ${p.most}`;
  return { compile: () => keys.compile(db) };
});

const selectFacts = statement<{ app: string; key: string }>()((db, p) => {
  const own = sql<SqlBool>`app = ${p.app} and subject = ${p.key}`;
  const sessions = db
    .selectFrom("sessions")
    .where(own)
    .where(sql<SqlBool>`epoch >= 0`);
  const session = sessions.orderBy("active_at", "desc").limit(sql.lit(1));
  const turn = db.selectFrom("turns").where(own).orderBy("created_at", "desc").limit(sql.lit(1));
  const subject = db.selectFrom("subjects").where(own);
  const entry = db
    .selectFrom("entries")
    .where("subject_id", "=", subject.select("id"))
    .orderBy("revision", "desc")
    .limit(sql.lit(1));
  return db.selectNoFrom((eb) => [
    sessions.select(sql<number>`count(*)`.as("count")).as("sessions"),
    session.select("active_at").as("sessionAt"),
    turn.select("created_at").as("turnAt"),
    entry.select(sql<number>`coalesce(ended_at, updated_at)`.as("at")).as("entryAt"),
    eb.fn.coalesce(session.select("subject_name"), subject.select("name")).as("name"),
    turn.select("details").as("details"),
  ]);
});

export async function listSubjects(
  reader: Reader,
  appName: string,
  { limit, after = "" }: PageQuery,
): Promise<Page<ListedSubject>> {
  const app = nameKey(appName);
  const page = pageOf(
    await rowsOf(reader, selectKeys({ app, after, most: limit + 1 })),
    limit,
    ({ key }) => key,
  );
  const results = await reader.run(page.items.map(({ key }) => selectFacts({ app, key })));
  const items = page.items.flatMap(({ key }, index) =>
    (results[index]?.rows ?? []).map((facts) => ({
      name: facts.name ?? (JSON.parse(facts.details ?? "{}") as { subject?: string }).subject ?? key,
      sessions: facts.sessions ?? 0,
      activeAt: Math.max(facts.sessionAt ?? 0, facts.turnAt ?? 0, facts.entryAt ?? 0),
    })),
  );
  return { ...page, items };
}
