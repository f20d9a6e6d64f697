import { sql, type RawBuilder, type SqlBool } from "kysely";
import { letOthersRun } from "../../base/pace.js";
import type { Page } from "../contract/common.js";
import type { TurnQuery } from "../contract/turn-list.js";
import type { StoredTurn } from "../contract/turns.js";
import { rowsOf, type Reader } from "./database.js";
import { pageOf, readTimePosition } from "./pages.js";
import { toBound } from "./rows.js";
import { listStatement, query, type Builder } from "./statement.js";
import { markKey, nameKey, tagKey } from "./text.js";
import { toTurn, turnsWithProgress } from "./turn-rows.js";

/** Each has an index on (its column, app, time, id). */
interface Filter {
  readonly column: "session" | "subject" | "agent" | "tag";
  readonly value: string;
}

/** Those likely to match the fewest turns come first. */
function filtersOf({ session, subject, agent, tags = [], marks = [] }: TurnQuery): Filter[] {
  const named = (column: Filter["column"], name?: string) =>
    name === undefined ? [] : [{ column, value: nameKey(name) }];
  const tagged = (withValue: boolean) =>
    tags
      .filter(({ value }) => (value !== undefined) === withValue)
      .map(({ key, value }): Filter => ({ column: "tag", value: tagKey(key, value) }));
  return [
    ...named("session", session),
    ...named("subject", subject),
    ...tagged(true),
    ...marks.map((mark): Filter => ({ column: "tag", value: markKey(mark) })),
    ...named("agent", agent),
    ...tagged(false),
  ];
}

/** The rows of a filter's index, as `hit`. Both tables have the columns that are read from it. */
function hits(db: Builder, lead: Filter | undefined) {
  const table = db.selectFrom((lead?.column === "tag" ? "tags as hit" : "turns as hit") as "turns as hit");
  return lead ? table.where(sql.ref(`hit.${lead.column}`), "=", lead.value) : table;
}

/** The apps that have a match, found by skipping through the index rather than reading it. */
function appsWith(db: Builder, lead: Filter) {
  const firstApp = hits(db, lead).select("hit.app").orderBy("hit.app").limit(sql.lit(1));
  const apps = sql<{ app: string }>`with recursive found(app) as (
      select ${firstApp} union all
      select ${firstApp.where("hit.app", ">", sql.ref<string>("found.app"))} from found where found.app is not null
    ) select app from found where app is not null`;
  return { compile: () => apps.compile(db) };
}

function newestMatches(db: Builder, turns: TurnQuery, [lead, ...others]: Filter[], app: string | undefined) {
  const id = sql.ref<string>(lead?.column === "tag" ? "hit.turn_id" : "hit.id");
  let matches = hits(db, lead).select(["hit.created_at", id.as("id"), passes(db, turns, id).as("passes")]);
  if (app !== undefined) matches = matches.where("hit.app", "=", app);
  if (turns.since !== undefined) matches = matches.where("hit.created_at", ">=", toBound(turns.since));

  // One upper bound, so that the index is entered at the earlier of the two.
  const until = turns.until === undefined ? undefined : { createdAt: toBound(turns.until), id: "" };
  const after = turns.after === undefined ? undefined : readTimePosition(turns.after);
  const end = after && (!until || after.createdAt < until.createdAt) ? after : until;
  if (end) matches = matches.where(sql<SqlBool>`(hit.created_at, ${id}) < (${end.createdAt}, ${end.id})`);

  for (const filter of others) matches = matches.where(holds(db, filter, id));
  return matches
    .orderBy("hit.created_at", "desc")
    .orderBy(id, "desc")
    .limit(turns.limit + 1);
}

/** A scalar subquery, so that neither planner can walk this filter's index in place of the lead's. */
function holds(db: Builder, { column, value }: Filter, id: RawBuilder<string>): RawBuilder<SqlBool> {
  const found =
    column === "tag"
      ? db.selectFrom("tags").select("tag").where("turn_id", "=", id).where("tag", "=", value)
      : db.selectFrom("turns").select(column).where("id", "=", id);
  return sql`${found} = ${value}`;
}

/** The filters that no index serves. Turns are read for them a stretch at a time, so that none holds up others. */
function passes(
  db: Builder,
  { words = [], withoutMark }: TurnQuery,
  id: RawBuilder<string>,
): RawBuilder<number> {
  const kept = db.selectFrom("brief_words").select("words").where("turn_id", "=", id);
  const tests = words.map((word) => sql`${kept} like ${`%${word}%`}`);
  if (withoutMark)
    tests.push(sql`(${holds(db, { column: "tag", value: markKey(withoutMark) }, id)}) is null`);
  return sql`case when ${sql.join([sql`true`, ...tests], sql` and `)} then 1 else 0 end`;
}

const TURNS_A_LOOK = 1000;

interface Match {
  readonly created_at: number;
  readonly id: string;
}

const positionOf = (match: Match): string => `${match.created_at} ${match.id}`;

export async function listTurns(reader: Reader, turns: TurnQuery): Promise<Page<StoredTurn>> {
  const filters = filtersOf(turns);
  const [lead] = filters;
  const apps =
    turns.app === undefined && lead
      ? (await rowsOf(reader, (db) => appsWith(db, lead))).map(({ app }) => app)
      : [turns.app === undefined ? undefined : nameKey(turns.app)];

  const found: Match[] = [];
  const limit = turns.words?.length || turns.withoutMark ? TURNS_A_LOOK : turns.limit;
  for (let { after } = turns; ; await letOthersRun()) {
    const part = { ...turns, after, limit };
    const results = await reader.run(apps.map((app) => query((db) => newestMatches(db, part, filters, app))));
    const newest = results
      .flatMap(({ rows }) => rows)
      .sort((a, b) => b.created_at - a.created_at || (a.id < b.id ? 1 : -1))
      .slice(0, limit + 1);
    found.push(...newest.filter(({ passes }) => passes));
    const last = newest[limit];
    if (!last || found.length > turns.limit) break;
    after = positionOf(last);
  }
  const page = pageOf(found, turns.limit, positionOf);
  if (page.items.length === 0) return { items: [] };

  const results = await reader.run(selectTurns({}, page.items));
  const byId = new Map(results.flatMap(({ rows }) => rows).map((row) => [row.id, toTurn(row)]));
  return { ...page, items: page.items.flatMap(({ id }) => byId.get(id) ?? []) };
}

const selectTurns = listStatement<object, Match>()((db, _, matches) =>
  turnsWithProgress(db).where(
    "turns.id",
    "in",
    matches.map(({ id }) => id),
  ),
);
