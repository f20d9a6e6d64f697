import { sql, type SelectQueryBuilder } from "kysely";
import { rowOf, rowsOf, type Transaction } from "./database.js";
import { drain } from "./drain.js";
import { lockOwners } from "./locks.js";
import { lockSession, selectSession } from "./sessions.js";
import { query, statement, type Builder, type Query } from "./statement.js";
import { selectSubject } from "./subjects.js";
import { SHELVED_FIELDS, sweepShelf, type Shelved } from "./sweep.js";
import type { SessionRow, Tables } from "./tables.js";
import { nameKey } from "./text.js";

export type SessionKeys = Pick<SessionRow, "id" | "app" | "session">;

interface SubjectKeys {
  readonly app: string;
  readonly subject: string;
}

type Ids<Values, Table extends "turns" | "sessions"> = (
  db: Builder,
  values: Values,
) => SelectQueryBuilder<Tables, Table, { id: string }>;

type Removal<Values> = (tx: Transaction, values: Values) => Promise<void>;

/** Statements that remove some turns with all that hangs on them, but for pieces on a session's shelf. */
function turnStatements<Values extends object>(ids: Ids<Values, "turns">): (values: Values) => Query[] {
  const declare = statement<Values>();
  const statements = [
    ...(["steps", "finishes", "tags"] as const).map((table) =>
      declare((db, p) => db.deleteFrom(table).where("turn_id", "in", ids(db, p))),
    ),
    declare((db, p) => db.deleteFrom("pieces").where("shelf", "in", ids(db, p))),
    declare((db, p) => db.deleteFrom("turns").where("id", "in", ids(db, p))),
  ];
  return (values) => statements.map((remove) => remove(values));
}

/** Statements that remove some sessions with their messages, summaries and pieces. */
function sessionStatements<Values extends object>(ids: Ids<Values, "sessions">): (values: Values) => Query[] {
  const declare = statement<Values>();
  const statements = [
    ...(["messages", "summaries"] as const).map((table) =>
      declare((db, p) => db.deleteFrom(table).where("session_id", "in", ids(db, p))),
    ),
    declare((db, p) => db.deleteFrom("pieces").where("shelf", "in", ids(db, p))),
    declare((db, p) => db.deleteFrom("sessions").where("id", "in", ids(db, p))),
  ];
  return (values) => statements.map((remove) => remove(values));
}

/** PostgreSQL removes them all in one round trip. SQLite takes them one by one, so that it can pause. */
function removalOf<Values extends object, Table extends "turns" | "sessions">(
  ids: Ids<Values, Table>,
  statementsFor: (ids: Ids<Values, Table>) => (values: Values) => Query[],
  removeOne: (tx: Transaction, id: string) => Promise<unknown>,
): Removal<Values> {
  const removeAll = statementsFor(ids);
  const selectSome = statement<Values>()((db, p) => ids(db, p).limit(sql.lit(64)));
  return async (tx, values) => {
    if (tx.dialect === "postgres") return void (await tx.run(removeAll(values)));
    for (let some; (some = await rowsOf(tx, selectSome(values))).length > 0;) {
      for (const { id } of some) await removeOne(tx, id);
    }
  };
}

const drainShelf = drain<{ id: string }>("pieces", (p) => sql`shelf = ${p.id}`);
const drainMessages = drain<{ id: string }>("messages", (p) => sql`session_id = ${p.id}`);
const drainSummaries = drain<{ id: string }>("summaries", (p) => sql`session_id = ${p.id}`);
const drainEntries = drain<{ id: string }>("entries", (p) => sql`subject_id = ${p.id}`);

const deleteTurnById = turnStatements<{ id: string }>((db, p) =>
  db.selectFrom("turns").select("id").where("id", "=", p.id),
);

/** Answers whether it was there. A reader that misses one of its pieces takes it as deleted. */
async function removeTurn(tx: Transaction, id: string): Promise<boolean> {
  if (tx.dialect === "sqlite") await drainShelf(tx, { id });
  const results = await tx.run(deleteTurnById({ id }));
  await tx.pause();
  return results.at(-1)?.changed === 1;
}

// Longer than any name's key.
const HIDDEN = "hidden".padEnd(100);

const hideSession = statement<{ id: string }>()((db, p) =>
  db
    .updateTable("sessions")
    .set({ session: sql`${HIDDEN} || id`, epoch: -1 })
    .where("id", "=", p.id),
);

const deleteSessionRow = statement<{ id: string }>()((db, p) =>
  db.deleteFrom("sessions").where("id", "=", p.id),
);

/** Its turns are gone already. It is hidden first, so that no reader meets a conversation with holes. */
async function removeSession(tx: Transaction, id: string): Promise<void> {
  await tx.run([hideSession({ id })]);
  for (const drainRows of [drainMessages, drainSummaries, drainShelf]) await drainRows(tx, { id });
  await tx.run([deleteSessionRow({ id })]);
}

const removeTurnsOfSession = removalOf<SessionKeys, "turns">(
  (db, p) => db.selectFrom("turns").select("id").where("session", "=", p.session).where("app", "=", p.app),
  turnStatements,
  removeTurn,
);
const removeTurnsOfSubject = removalOf<SubjectKeys, "turns">(
  (db, p) => db.selectFrom("turns").select("id").where("subject", "=", p.subject).where("app", "=", p.app),
  turnStatements,
  removeTurn,
);
const removeSessionsOfSubject = removalOf<SubjectKeys, "sessions">(
  (db, p) => db.selectFrom("sessions").select("id").where("subject", "=", p.subject).where("app", "=", p.app),
  sessionStatements,
  removeSession,
);

/** Removes turns that share one shelf, and sweeps it once. Answers how many were still there. */
export async function deleteTurns(tx: Transaction, turns: readonly Shelved[]): Promise<number> {
  const [first] = turns;
  if (!first) return 0;
  lockOwners(tx, first, "exclusive");
  // A session's lock already keeps steps away from its turns.
  if (first.session === null) tx.lock("exclusive", "turn", first.id);
  tx.ifCutOff({ do: "remove-turns", turns });
  return removeTurnRows(tx, turns);
}

export async function removeTurnRows(tx: Transaction, turns: readonly Shelved[]): Promise<number> {
  let removed = 0;
  for (const { id } of turns) if (await removeTurn(tx, id)) removed += 1;
  const [first] = turns;
  if (first && first.session_id !== null) await sweepShelf(tx, first);
  return removed;
}

export async function deleteTurn(tx: Transaction, id: string): Promise<boolean> {
  const turn = await rowOf(
    tx,
    query((db) => db.selectFrom("turns").select(SHELVED_FIELDS).where("id", "=", id)),
  );
  return turn !== undefined && (await deleteTurns(tx, [turn])) > 0;
}

export async function deleteSession(
  tx: Transaction,
  names: { app: string; session: string },
): Promise<boolean> {
  const found = await rowOf(tx, selectSession({ app: nameKey(names.app), session: nameKey(names.session) }));
  const session = found && (await lockSession(tx, found.id));
  if (session) await deleteLockedSession(tx, session);
  return session !== undefined;
}

export function deleteLockedSession(tx: Transaction, { id, app, session }: SessionKeys): Promise<void> {
  tx.ifCutOff({ do: "remove-session", session: { id, app, session } });
  return removeSessionRows(tx, { id, app, session });
}

export async function removeSessionRows(tx: Transaction, session: SessionKeys): Promise<void> {
  await removeTurnsOfSession(tx, session);
  await removeSession(tx, session.id);
}

export function eraseSubject(tx: Transaction, names: { app: string; subject: string }): Promise<void> {
  const keys = { app: nameKey(names.app), subject: nameKey(names.subject) };
  tx.lock("exclusive", "subject", keys.app, keys.subject);
  tx.ifCutOff({ do: "erase-subject", ...keys });
  return eraseSubjectRows(tx, keys);
}

export async function eraseSubjectRows(tx: Transaction, keys: SubjectKeys): Promise<void> {
  await removeTurnsOfSubject(tx, keys);
  await removeSessionsOfSubject(tx, keys);
  const subject = await rowOf(tx, selectSubject(keys));
  if (!subject) return;
  await drainEntries(tx, subject);
  await tx.run([query((db) => db.deleteFrom("subjects").where("id", "=", subject.id))]);
}
