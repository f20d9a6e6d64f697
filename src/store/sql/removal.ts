import type { SelectQueryBuilder } from "kysely";
import { rowOf, type Transaction } from "./database.js";
import { lockOwners, type Owners } from "./locks.js";
import { lockSession, selectSession } from "./sessions.js";
import { query, statement, type Builder, type Query } from "./statement.js";
import { sweepShelf } from "./sweep.js";
import type { SessionRow, Tables } from "./tables.js";
import { nameKey } from "./text.js";

type Ids<Values, Table extends "turns" | "sessions"> = (
  db: Builder,
  values: Values,
) => SelectQueryBuilder<Tables, Table, { id: string }>;

/** Statements that remove some turns with all that hangs on them, but for pieces on a session's shelf. */
function turnRemoval<Values extends object>(ids: Ids<Values, "turns">): (values: Values) => Query[] {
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
function sessionRemoval<Values extends object>(ids: Ids<Values, "sessions">): (values: Values) => Query[] {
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

const removeTurn = turnRemoval<{ id: string }>((db, p) =>
  db.selectFrom("turns").select("id").where("id", "=", p.id),
);
const removeTurnsOfSession = turnRemoval<{ app: string; session: string }>((db, p) =>
  db.selectFrom("turns").select("id").where("session", "=", p.session).where("app", "=", p.app),
);
const removeTurnsOfSubject = turnRemoval<{ app: string; subject: string }>((db, p) =>
  db.selectFrom("turns").select("id").where("subject", "=", p.subject).where("app", "=", p.app),
);
const removeSessionById = sessionRemoval<{ id: string }>((db, p) =>
  db.selectFrom("sessions").select("id").where("id", "=", p.id),
);
const removeSessionsOfSubject = sessionRemoval<{ app: string; subject: string }>((db, p) =>
  db.selectFrom("sessions").select("id").where("subject", "=", p.subject).where("app", "=", p.app),
);

export interface Shelved extends Owners {
  readonly id: string;
  readonly session_id: string | null;
}

export const SHELVED_FIELDS = ["id", "app", "subject", "session", "session_id"] as const;

/** Removes turns that share one shelf, and sweeps it once. Answers how many were still there. */
export async function deleteTurns(tx: Transaction, turns: readonly Shelved[]): Promise<number> {
  const [first] = turns;
  if (!first) return 0;
  lockOwners(tx, first, "exclusive");
  // A session's lock already keeps steps away from its turns.
  if (first.session === null) tx.lock("exclusive", "turn", first.id);
  let removed = 0;
  for (const turn of turns) removed += (await tx.run(removeTurn(turn))).at(-1)?.changed ?? 0;
  const { session_id: id, app, session } = first;
  if (removed > 0 && id !== null && session !== null) await sweepShelf(tx, { id, app, session });
  return removed;
}

export async function deleteTurn(tx: Transaction, id: string): Promise<boolean> {
  const turn = await rowOf(
    tx,
    query((db) => db.selectFrom("turns").select(SHELVED_FIELDS).where("id", "=", id)),
  );
  return turn !== undefined && (await deleteTurns(tx, [turn])) > 0;
}

export function removeSession(session: SessionRow): Query[] {
  return [...removeTurnsOfSession(session), ...removeSessionById(session)];
}

export async function deleteSession(
  tx: Transaction,
  names: { app: string; session: string },
): Promise<boolean> {
  const found = await rowOf(tx, selectSession({ app: nameKey(names.app), session: nameKey(names.session) }));
  const session = found && (await lockSession(tx, found.id));
  if (!session) return false;
  await tx.end(removeSession(session));
  return true;
}

export async function eraseSubject(tx: Transaction, names: { app: string; subject: string }): Promise<void> {
  const keys = { app: nameKey(names.app), subject: nameKey(names.subject) };
  const subject = (db: Builder) =>
    db.selectFrom("subjects").select("id").where("app", "=", keys.app).where("subject", "=", keys.subject);
  tx.lock("exclusive", "subject", keys.app, keys.subject);
  await tx.end([
    ...removeTurnsOfSubject(keys),
    ...removeSessionsOfSubject(keys),
    query((db) => db.deleteFrom("entries").where("subject_id", "in", subject(db))),
    query((db) => db.deleteFrom("subjects").where("id", "in", subject(db))),
  ]);
}
