import type { ListedSession, SessionAppend, SessionStore } from "../contract/sessions.js";
import { stageMessages } from "./add-messages.js";
import { insert, select, update } from "./by-columns.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, type Database, type Transaction } from "./database.js";
import { lockOwners, lockSession } from "./locks.js";
import { listMessages, readTail } from "./messages.js";
import { mapPage, pageByTime } from "./pages.js";
import { deleteSession } from "./removal.js";
import { listReplaced } from "./replaced.js";
import { withoutNulls } from "./rows.js";
import { putSummary, replaceSummary } from "./summaries.js";
import type { SessionRow } from "./tables.js";
import { nameKey, optionalKey } from "./text.js";

function toListed(row: SessionRow): ListedSession {
  const { id, name, title, length, edits, epoch, subject_name: subject, first_words: firstWords } = row;
  const { summary_revision: summaryRevision, active_at: activeAt } = row;
  return withoutNulls({
    id,
    name,
    subject,
    title,
    firstWords,
    length,
    summaryRevision,
    epoch,
    edits,
    activeAt,
  });
}

export function sessionStore(database: Database): SessionStore {
  return {
    append: (append) => database.write(appendToSession, append),
    listMessages: (...range) => listMessages(database, ...range),
    readTail: (...range) => readTail(database, ...range),
    listReplaced: (sessionId, page) => listReplaced(database, sessionId, page),
    setTitle: (id, title) => database.write(setTitle, { id, title }),
    putSummary: (sessionId, json, now, basis) => database.write(putSummary, { sessionId, json, now, basis }),
    delete: (app, session) => database.write(deleteSession, { app, session }, "bulk"),

    async read(app, session) {
      const row = await rowOf(database, select("sessions", { app: nameKey(app), session: nameKey(session) }));
      return row && toListed(row);
    },

    async list(app, subject, page) {
      const sessions = await pageByTime(database, page, ["active_at", "id"], (db) => {
        const all = db
          .selectFrom("sessions")
          .selectAll()
          .where("app", "=", nameKey(app))
          .where("epoch", ">=", 0);
        return subject === undefined ? all : all.where("subject", "=", nameKey(subject));
      });
      return mapPage(sessions, toListed);
    },

    async readSummary(sessionId, revision) {
      const row = await rowOf(database, select("summaries", { session_id: sessionId, revision }));
      return row && { revision, json: row.json };
    },
  };
}

/** The row of a session that has nothing in it yet. */
export function newSession(
  id: string,
  names: Pick<SessionAppend, "app" | "session" | "subject" | "firstWords">,
  now: number,
): SessionRow {
  const { app, session, subject, firstWords } = names;
  const keys = { app: nameKey(app), session: nameKey(session), subject: optionalKey(subject) };
  const counts = { length: 0, tokens: 0, summary_revision: 0, epoch: 0, edits: 0 };
  const texts = {
    name: session,
    subject_name: subject ?? null,
    title: null,
    first_words: firstWords ?? null,
  };
  return { id, ...keys, ...counts, ...texts, active_at: now };
}

export async function appendToSession(
  tx: Transaction,
  append: SessionAppend,
): ReturnType<SessionStore["append"]> {
  const { claim, fork, now } = append;
  const fresh = newSession(append.newId, append, now);
  lockOwners(tx, fresh, "exclusive");
  const [claimed, found, source] = await tx.run([
    lockClaim(tx, claim, now),
    select("sessions", { app: fresh.app, session: fresh.session }),
    // The subject's lock keeps an erasure from coming between this and the commit.
    fork && select("sessions", { id: fork.sourceId }),
  ]);
  if (claimed.rows.length > 0) return "claimed";

  const [session = fresh] = found.rows;
  if (fork && session !== fresh) return "taken";
  if (fork && source.rows.length === 0) return "stale";
  if (session.subject !== fresh.subject) return "not-owner";
  const { lastSeq, publish } = await stageMessages(tx, session, {
    ...append,
    createdAt: fork ? undefined : now,
  });
  await tx.end([
    ...insert("sessions", session === fresh ? [fresh] : []),
    ...(lastSeq > session.length ? publish : []),
    ...(fork?.summary === undefined ? [] : replaceSummary(fresh, now, { revision: 1, json: fork.summary })),
    putClaim(claim && { ...claim, resultId: String(lastSeq) }),
  ]);
  return { lastSeq };
}

export async function setTitle(
  tx: Transaction,
  { id, title }: { id: string; title: string },
): Promise<boolean> {
  const session = await lockSession(tx, id);
  if (session) await tx.end([update("sessions", { id }, { title })]);
  return session !== undefined;
}
