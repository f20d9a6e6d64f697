import { sql } from "kysely";
import type { SessionAppend, SessionStore, StoredSession } from "../store.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, type Database, type Transaction } from "./database.js";
import { lockOwners } from "./locks.js";
import { listMessages, readTail, stageMessages } from "./messages.js";
import { query, statement } from "./statement.js";
import type { SessionRow } from "./tables.js";
import { nameKey, optionalKey } from "./text.js";

export const selectSession = statement<{ app: string; session: string }>()((db, p) =>
  db
    .selectFrom("sessions")
    .select(["id", "subject", "subject_name", "length", "tokens", "summary_revision", "epoch"])
    .where("app", "=", p.app)
    .where("session", "=", p.session),
);

const selectSessionById = statement<{ id: string }>()((db, p) =>
  db.selectFrom("sessions").selectAll().where("id", "=", p.id),
);

export function toSession(
  row: Pick<SessionRow, "id" | "subject_name" | "length" | "summary_revision" | "epoch">,
): StoredSession {
  const session = { id: row.id, length: row.length, summaryRevision: row.summary_revision, epoch: row.epoch };
  return row.subject_name === null ? session : Object.assign(session, { subject: row.subject_name });
}

const selectSummary = statement<{ sessionId: string; revision: number }>()((db, p) =>
  db
    .selectFrom("summaries")
    .select(["revision", "json"])
    .where("session_id", "=", p.sessionId)
    .where("revision", "=", p.revision),
);

export function sessionStore(database: Database): SessionStore {
  return {
    async read(app, session) {
      const row = await rowOf(database, selectSession({ app: nameKey(app), session: nameKey(session) }));
      return row && toSession(row);
    },
    append: (append) => database.write("appendToSession", append),
    listMessages: (sessionId, afterSeq, limit) => listMessages(database, sessionId, afterSeq, limit),
    readTail: (sessionId, throughSeq, tokens) => readTail(database, sessionId, throughSeq, tokens),
    putSummary: (sessionId, json, now) => database.write("putSummary", { sessionId, json, now }),
    readSummary: (sessionId, revision) => rowOf(database, selectSummary({ sessionId, revision })),
    delete: (app, session) => database.write("deleteSession", { app, session }),
  };
}

const insertSession = statement<Omit<SessionRow, "length" | "tokens" | "summary_revision" | "epoch">>()((
  db,
  { id, app, session, subject, active_at, name, subject_name },
) => {
  const zero = sql.lit(0);
  return db.insertInto("sessions").values({
    id,
    app,
    session,
    subject,
    active_at,
    name,
    subject_name,
    length: zero,
    tokens: zero,
    summary_revision: zero,
    epoch: zero,
  });
});

export async function appendToSession(
  tx: Transaction,
  append: SessionAppend,
): ReturnType<SessionStore["append"]> {
  const { claim, now } = append;
  const owners = {
    app: nameKey(append.app),
    session: nameKey(append.session),
    subject: optionalKey(append.subject),
  };
  lockOwners(tx, owners, "exclusive");
  const [claimed, found] = await tx.run([lockClaim(tx, claim, now), selectSession(owners)]);
  if (claimed.rows.length > 0) return "claimed";

  const [existing] = found.rows;
  if (existing && existing.subject !== owners.subject) return "not-owner";
  const session = existing ?? { id: append.newId, length: 0, tokens: 0 };
  const { lastSeq, publish } = await stageMessages(tx, session, append.messages, now);
  const names = { name: append.session, subject_name: append.subject ?? null };
  await tx.end([
    existing ? undefined : insertSession({ ...owners, ...names, id: session.id, active_at: now }),
    ...publish,
    putClaim(claim && { ...claim, resultId: String(lastSeq) }),
  ]);
  return { lastSeq };
}

/** Takes the session's locks, and gives it as it then stands. */
export async function lockSession(tx: Transaction, id: string): Promise<SessionRow | undefined> {
  const session = await rowOf(tx, selectSessionById({ id }));
  if (!session) return undefined;
  lockOwners(tx, session, "exclusive");
  return rowOf(tx, selectSessionById({ id }));
}

export async function putSummary(
  tx: Transaction,
  { sessionId, json, now }: { sessionId: string; json: string; now: number },
): Promise<number | undefined> {
  const session = await lockSession(tx, sessionId);
  if (!session) return undefined;
  const revision = session.summary_revision + 1;
  await tx.end([
    query((db) =>
      db
        .updateTable("summaries")
        .set({ ended_at: now })
        .where("session_id", "=", sessionId)
        .where("revision", "=", revision - 1),
    ),
    query((db) => db.insertInto("summaries").values({ session_id: sessionId, revision, json })),
    query((db) =>
      db
        .updateTable("sessions")
        .set({ summary_revision: revision, active_at: now })
        .where("id", "=", sessionId),
    ),
  ]);
  return revision;
}
