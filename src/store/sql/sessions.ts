import type { SessionAppend, SessionStore, StoredSession } from "../contract/sessions.js";
import { insert, select, update } from "./by-columns.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, type Database, type Transaction } from "./database.js";
import { lockOwners, lockSession } from "./locks.js";
import { listMessages, readTail, stageMessages } from "./messages.js";
import { deleteSession } from "./removal.js";
import type { Query } from "./statement.js";
import type { SessionRow } from "./tables.js";
import { nameKey, optionalKey } from "./text.js";

export function toSession(
  row: Pick<SessionRow, "id" | "subject_name" | "length" | "summary_revision" | "epoch">,
): StoredSession {
  const session = { id: row.id, length: row.length, summaryRevision: row.summary_revision, epoch: row.epoch };
  return row.subject_name === null ? session : Object.assign(session, { subject: row.subject_name });
}

export function sessionStore(database: Database): SessionStore {
  return {
    async read(app, session) {
      const row = await rowOf(database, selectSession(app, session));
      return row && toSession(row);
    },
    append: (append) => database.write(appendToSession, append),
    listMessages: (sessionId, afterSeq, limit) => listMessages(database, sessionId, afterSeq, limit),
    readTail: (sessionId, throughSeq, tokens) => readTail(database, sessionId, throughSeq, tokens),
    putSummary: (sessionId, json, now) => database.write(putSummary, { sessionId, json, now }),
    async readSummary(sessionId, revision) {
      const row = await rowOf(database, select("summaries", { session_id: sessionId, revision }));
      return row && { revision, json: row.json };
    },
    delete: (app, session) => database.write(deleteSession, { app, session }, "bulk"),
  };
}

/** The row of a session that has nothing in it yet. */
export function newSession(
  id: string,
  { app, session, subject }: { app: string; session: string; subject?: string },
  now: number,
): SessionRow {
  const keys = { app: nameKey(app), session: nameKey(session), subject: optionalKey(subject) };
  const counts = { length: 0, tokens: 0, summary_revision: 0, epoch: 0 };
  return { id, ...keys, ...counts, active_at: now, name: session, subject_name: subject ?? null };
}

const selectSession = (app: string, session: string): Query<SessionRow> =>
  select("sessions", { app: nameKey(app), session: nameKey(session) });

export async function appendToSession(
  tx: Transaction,
  append: SessionAppend,
): ReturnType<SessionStore["append"]> {
  const { claim, now } = append;
  const fresh = newSession(append.newId, append, now);
  lockOwners(tx, fresh, "exclusive");
  const [claimed, found] = await tx.run([
    lockClaim(tx, claim, now),
    selectSession(append.app, append.session),
  ]);
  if (claimed.rows.length > 0) return "claimed";

  const [session = fresh] = found.rows;
  if (session.subject !== fresh.subject) return "not-owner";
  const { lastSeq, publish } = await stageMessages(tx, session, append.messages, now);
  await tx.end([
    ...(session === fresh ? insert("sessions", [fresh]) : []),
    ...publish,
    putClaim(claim && { ...claim, resultId: String(lastSeq) }),
  ]);
  return { lastSeq };
}

export async function putSummary(
  tx: Transaction,
  { sessionId, json, now }: { sessionId: string; json: string; now: number },
): Promise<number | undefined> {
  const session = await lockSession(tx, sessionId);
  if (!session) return undefined;
  const revision = session.summary_revision + 1;
  await tx.end([
    update("summaries", { session_id: sessionId, revision: revision - 1 }, { ended_at: now }),
    ...insert("summaries", [{ session_id: sessionId, revision, json }]),
    update("sessions", { id: sessionId }, { summary_revision: revision, active_at: now }),
  ]);
  return revision;
}
