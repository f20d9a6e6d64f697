/** What goes with a turn, a session or a subject is read from the tables' layouts. */
import { sql } from "kysely";
import { noteChange, noteChanges } from "../usage/untallied.js";
import { leaveScope } from "../search/write-index.js";
import { matching, remove, select, update } from "./by-columns.js";
import { rowOf, rowsOf, type Transaction } from "./database.js";
import { drain } from "./drain.js";
import type { Owner } from "./layout.js";
import { lockOwners, lockSession } from "./locks.js";
import { query, type Builder } from "./statement.js";
import { sweepShelf } from "./sweep.js";
import { LAYOUTS, TABLES, TURN_KEYS, type SessionKeys, type SubjectKeys, type TurnKeys } from "./tables.js";
import { nameKey } from "./text.js";

function tablesOf(owner: Owner) {
  return TABLES.flatMap((table) => {
    const { of: { [owner]: column } = {}, rowsAtOnce } = LAYOUTS[table];
    if (!column) return [];
    const drainRows = drain<{ id: string }>(table, (p) => sql`${sql.ref(column)} = ${p.id}`);
    return [{ table, column, drainAhead: rowsAtOnce ? drainRows : undefined }];
  });
}

const OWNED = { turns: tablesOf("turns"), sessions: tablesOf("sessions"), subjects: tablesOf("subjects") };

const DRAINS_BY_SUBJECT = TABLES.filter((table) => LAYOUTS[table].ofSubjectName).map((table) =>
  drain<SubjectKeys>(table, (p) => matching(["app", "subject"], p)),
);

const drainShelf = drain<Pick<TurnKeys, "session_id">>("pieces", (p) => sql`shelf = ${p.session_id}`);

// Longer than any name's key.
const HIDDEN = "hidden".padEnd(100);

/** Answers whether it was there. A reader that misses one of a turn's pieces takes the turn as deleted. */
async function removeOne(tx: Transaction, owner: Owner, id: string): Promise<boolean> {
  if (tx.dialect === "sqlite") {
    // So that no reader meets a conversation with holes.
    if (owner === "sessions") await tx.run([update(owner, { id }, { session: HIDDEN + id, epoch: -1 })]);
    for (const { drainAhead } of OWNED[owner]) await drainAhead?.(tx, { id });
  }
  const owned = OWNED[owner].map(({ table, column }) => remove(table, { [column]: id }));
  const [, { changed }] = await tx.run([
    owner === "turns" ? noteChange({ id }) : undefined,
    remove(owner, { id }),
    ...owned,
  ]);
  await tx.pause();
  return changed === 1;
}

/** PostgreSQL removes them all in one round trip. SQLite takes them one by one, so that it can pause. */
async function removeAll(tx: Transaction, owner: Owner, where: Record<string, string>): Promise<void> {
  const ids = (db: Builder) =>
    db
      .selectFrom(owner)
      .select("id")
      .where(matching(Object.keys(where), where));
  if (tx.dialect === "postgres") {
    const owned = OWNED[owner].map(({ table, column }) =>
      query((db) => db.deleteFrom(table).where(sql.ref(column), "in", ids(db))),
    );
    const note = owner === "turns" ? query((db) => noteChanges(db, ids(db))) : undefined;
    return void (await tx.run([note, ...owned, remove(owner, where)]));
  }
  for (let some; (some = await rowsOf(tx, (db) => ids(db).limit(64))).length > 0;) {
    for (const { id } of some) await removeOne(tx, owner, id);
  }
}

/** Removes turns that share one shelf, and sweeps it once. Answers how many were still there. */
export async function deleteTurns(tx: Transaction, turns: readonly TurnKeys[]): Promise<number> {
  const [first] = turns;
  if (!first) return 0;
  lockOwners(tx, first, "exclusive");
  // A shared shelf's lock already keeps steps away from its turns.
  if (first.session_id === null) tx.lock("exclusive", "turn", first.id);
  tx.ifCutOff({ do: "remove-turns", turns });
  return removeTurnRows(tx, turns);
}

export async function removeTurnRows(tx: Transaction, turns: readonly TurnKeys[]): Promise<number> {
  let removed = 0;
  for (const { id } of turns) if (await removeOne(tx, "turns", id)) removed += 1;
  const [first] = turns;
  if (first && first.session_id !== null) await sweepShelf(tx, first);
  return removed;
}

export async function deleteTurn(tx: Transaction, id: string): Promise<boolean> {
  const turns = await rowsOf(tx, (db) => db.selectFrom("turns").select(TURN_KEYS).where("id", "=", id));
  return (await deleteTurns(tx, turns)) > 0;
}

export async function deleteSession(tx: Transaction, names: Omit<SessionKeys, "id">): Promise<boolean> {
  const found = await rowOf(
    tx,
    select("sessions", { app: nameKey(names.app), session: nameKey(names.session) }),
  );
  const session = found && (await lockSession(tx, found.id));
  if (session) await deleteLockedSession(tx, session);
  return session !== undefined;
}

export function deleteLockedSession(tx: Transaction, { id, app, session }: SessionKeys): Promise<void> {
  tx.ifCutOff({ do: "remove-session", session: { id, app, session } });
  return removeSessionRows(tx, { id, app, session });
}

export async function removeSessionRows(tx: Transaction, { id, app, session }: SessionKeys): Promise<void> {
  await removeAll(tx, "turns", { app, session });
  await leaveScope(tx, id);
  await removeOne(tx, "sessions", id);
}

export function eraseSubject(tx: Transaction, names: SubjectKeys): Promise<void> {
  const keys = { app: nameKey(names.app), subject: nameKey(names.subject) };
  tx.lock("exclusive", "subject", keys.app, keys.subject);
  tx.ifCutOff({ do: "erase-subject", ...keys });
  return eraseSubjectRows(tx, keys);
}

export async function eraseSubjectRows(tx: Transaction, keys: SubjectKeys): Promise<void> {
  // Only its turns name these shelves, so they go first.
  const shelves = await rowsOf(tx, (db) =>
    db
      .selectFrom("turns")
      .select("session_id")
      .distinct()
      .where(matching(["app", "subject"], keys))
      .where("session", "is", null)
      .where("session_id", "is not", null),
  );
  for (const shelf of shelves) await drainShelf(tx, shelf);
  for (const owner of ["turns", "sessions", "subjects"] as const) await removeAll(tx, owner, keys);
  for (const drainRows of DRAINS_BY_SUBJECT) await drainRows(tx, keys);
}
