import { type Compilable, sql, type SqlBool } from "kysely";
import type { Page } from "../contract/common.js";
import type {
  Period,
  StoredTally,
  TalliedTurn,
  TallyNote,
  TallySource,
  TallyWrite,
} from "../contract/usage.js";
import { insert, remove } from "../sql/by-columns.js";
import { rowsOf, type Reader, type Transaction } from "../sql/database.js";
import { mapPage, pageByTime } from "../sql/pages.js";
import { withoutNulls } from "../sql/rows.js";
import { listStatement, statement, type Builder, type Query } from "../sql/statement.js";
import type { Tables } from "../sql/tables.js";
import { markKey, nameKey } from "../sql/text.js";
import { toTurn, turnsWithProgress } from "../sql/turn-rows.js";
import { toFeedback } from "./additions.js";
import { addToTotals } from "./totals.js";

type Ids = readonly string[];

/** Declares a statement over some turns. */
function ofTurns<Row>(build: (db: Builder, ids: string[]) => Compilable<Row>): (ids: Ids) => Query<Row>[] {
  const queries = listStatement<object, { id: string }>()((db, _, turns) =>
    build(
      db,
      turns.map(({ id }) => id),
    ),
  );
  return (ids) =>
    queries(
      {},
      ids.map((id) => ({ id })),
    );
}

/** The rows of each list of queries, from one batch. */
async function rowsOfEach<const Lists extends readonly Query[][]>(
  reader: Reader,
  lists: Lists,
): Promise<{ [At in keyof Lists]: Lists[At] extends Query<infer Row>[] ? Row[] : never }> {
  const results = [...(await reader.run(lists.flat()))];
  return lists.map(({ length }) => results.splice(0, length).flatMap(({ rows }) => rows)) as never;
}

const notesOf = (db: Builder, ids: Ids) => db.selectFrom("untallied").selectAll().where("turn_id", "in", ids);
const behind = (db: Builder, ids: Ids) => notesOf(db, ids).clearSelect().select("turn_id");

const selectTallies = ofTurns((db, ids) => db.selectFrom("tallies").selectAll().where("turn_id", "in", ids));
const selectNotesOf = ofTurns(notesOf);
const lockNotes = ofTurns((db, ids) => notesOf(db, ids).forUpdate().skipLocked());
const selectRevisions = ofTurns((db, ids) =>
  db.selectFrom("tallies").select(["turn_id", "revision"]).where("turn_id", "in", ids),
);
const selectIds = ofTurns((db, ids) => db.selectFrom("turns").select("id as turn_id").where("id", "in", ids));
const selectTurns = ofTurns((db, ids) => turnsWithProgress(db).where("turns.id", "in", behind(db, ids)));
const selectCalls = ofTurns((db, ids) =>
  db.selectFrom("calls").selectAll().where("turn_id", "in", behind(db, ids)).orderBy("id"),
);
const selectFeedback = ofTurns((db, ids) =>
  db.selectFrom("feedback").selectAll().where("turn_id", "in", behind(db, ids)).orderBy("entry"),
);
const selectCurrent = ofTurns((db, ids) =>
  db
    .selectFrom("tallies")
    .select(["turn_id", "json"])
    .where("turn_id", "in", ids)
    .where("turn_id", "not in", behind(db, ids)),
);

function byTurn<Row extends { turn_id: string }>(rows: readonly Row[]): (id: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.turn_id);
    if (group) group.push(row);
    else groups.set(row.turn_id, [row]);
  }
  return (id) => groups.get(id) ?? [];
}

/** In the order of `ids`. Nothing for a turn whose tally is behind, or that has none. */
export async function readCurrent(reader: Reader, ids: Ids): Promise<(string | undefined)[]> {
  const [rows] = await rowsOfEach(reader, [selectCurrent(ids)]);
  const tallies = byTurn(rows);
  return ids.map((id) => tallies(id)[0]?.json);
}

/** In the order of `ids`, from one snapshot. Only a tally that is behind comes with its turn. */
export async function readTallies(reader: Reader, ids: Ids): Promise<TallySource[]> {
  if (ids.length === 0) return [];
  const rows = await rowsOfEach(reader, [
    selectTallies(ids),
    selectNotesOf(ids),
    selectTurns(ids),
    selectCalls(ids),
    selectFeedback(ids),
  ]);
  const [tallies, notes] = [byTurn(rows[0]), byTurn(rows[1])];
  const turns = new Map(rows[2].map((row) => [row.id, toTurn(row)]));
  const [calls, feedback] = [byTurn(rows[3]), byTurn(rows[4])];
  return ids.map((turnId) => ({
    turnId,
    revision: tallies(turnId)[0]?.revision ?? 0,
    json: tallies(turnId)[0]?.json,
    changes: notes(turnId)[0]?.changes ?? 0,
    turn: turns.get(turnId),
    calls: calls(turnId).map(({ json }) => json),
    feedback: feedback(turnId).map(toFeedback),
  }));
}

/** Answers the ids that it passed over: their turns are being written or removed, or were tallied meanwhile. */
export async function putTallies(tx: Transaction, writes: readonly TallyWrite[]): Promise<string[]> {
  const ids = writes.map(({ turnId }) => turnId);
  tx.lock("exclusive", "tallies");
  const [notes, tallies, turns] = await rowsOfEach(tx, [
    (tx.dialect === "postgres" ? lockNotes : selectNotesOf)(ids),
    selectRevisions(ids),
    selectIds(ids),
  ]);
  const [noteOf, tallyOf, turnOf] = [byTurn(notes), byTurn(tallies), byTurn(turns)];
  const holds = ({ turnId, revision, json }: StoredTally): boolean =>
    noteOf(turnId).length > 0 &&
    (tallyOf(turnId)[0]?.revision ?? 0) === revision &&
    turnOf(turnId).length === (json === undefined ? 0 : 1);

  const sound = writes.filter(holds);
  await tx.end([...rowsFor(sound), ...addToTotals(sound)]);
  return writes.filter((write) => !holds(write)).map(({ turnId }) => turnId);
}

// A note that has grown since it was read stays, for the next tally.
const removeNotes = listStatement<object, StoredTally>()((db, _, notes) =>
  db
    .deleteFrom("untallied")
    .where((eb) => eb.or(notes.map((p) => eb("turn_id", "=", p.turnId).and("changes", "=", p.changes)))),
);

const putRows = listStatement<object, Tables["tallies"]>()((db, _, rows) =>
  db
    .insertInto("tallies")
    .values(rows.map(({ turn_id, revision, json }) => ({ turn_id, revision, json })))
    .onConflict((conflict) =>
      conflict.column("turn_id").doUpdateSet({ revision: sql`excluded.revision`, json: sql`excluded.json` }),
    ),
);

const putMarks = listStatement<object, Tables["tags"]>()((db, _, rows) =>
  db
    .insertInto("tags")
    .values(rows.map(({ turn_id, app, created_at, tag }) => ({ turn_id, app, created_at, tag })))
    .onConflict((conflict) => conflict.doNothing()),
);

/** A few statements for the whole batch, since each has a cost of its own. */
function rowsFor(writes: readonly TallyWrite[]): Query[] {
  const keys = new Map(
    [...new Set(writes.flatMap(({ addMarks }) => addMarks))].map((mark) => [mark, markKey(mark)]),
  );
  const marks = writes.flatMap(({ turnId, app, createdAt, addMarks }) =>
    addMarks.map((mark) => ({
      turn_id: turnId,
      app: nameKey(app),
      created_at: createdAt,
      tag: keys.get(mark) as string,
    })),
  );
  return [
    ...removeNotes({}, writes),
    ...putRows(
      {},
      writes.flatMap(({ turnId, revision, json }) =>
        json ? { turn_id: turnId, revision: revision + 1, json } : [],
      ),
    ),
    ...putMarks({}, marks),
    ...insert(
      "brief_words",
      writes.flatMap(({ turnId, words }) => (words ? { turn_id: turnId, words } : [])),
    ),
    ...writes.flatMap(({ turnId: turn_id, json, dropMarks }) =>
      json
        ? dropMarks.map((mark) => remove("tags", { turn_id, tag: markKey(mark) }))
        : remove("tallies", { turn_id }),
    ),
  ];
}

const selectNotes = statement<{ after: string; limit: number }>()((db, p) =>
  db
    .selectFrom("untallied")
    .select(["turn_id as turnId", "changes"])
    .where("turn_id", ">", p.after)
    .orderBy("turn_id")
    .limit(p.limit),
);

export function listUntallied(reader: Reader, after: string, limit: number): Promise<readonly TallyNote[]> {
  return rowsOf(reader, selectNotes({ after, limit }));
}

export async function listTallied(
  reader: Reader,
  { app, since, until }: Period,
  { limit, after = `${until} ` }: { readonly limit: number; readonly after?: string },
): Promise<Page<TalliedTurn>> {
  const page = await pageByTime(reader, { limit, after }, ["created_at", "id"], (db) =>
    db
      .selectFrom("turns")
      .select(["id", "created_at", "session", "subject", "details"])
      .select((eb) => eb.selectFrom("tallies").select("json").whereRef("turn_id", "=", "turns.id").as("json"))
      .where("app", "=", nameKey(app))
      .where(sql<SqlBool>`created_at >= ${since}`),
  );
  const tallied = { ...page, items: page.items.filter(({ json }) => json !== null) };
  return mapPage(tallied, ({ session, subject, details, json }) => ({
    ...withoutNulls({ session, subject }),
    ...(JSON.parse(details) as Partial<TalliedTurn>),
    json: json as string,
  }));
}
