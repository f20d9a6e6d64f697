import { sql } from "kysely";
import { update } from "./by-columns.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { lockSession } from "./locks.js";
import { deleteLockedSession, deleteTurns } from "./removal.js";
import { toBound } from "./rows.js";
import { statement, type Builder } from "./statement.js";
import { onShelf } from "./sweep.js";
import { TURN_KEYS, type TurnKeys } from "./tables.js";

const TURNS_PER_BATCH = 64;
const SESSIONS_PER_BATCH = 16;
const ROWS_PER_BATCH = 500;

/** A turn may be stamped this long after it read a value: it takes time to assemble, and clocks differ. */
const READ_TO_STAMP_MS = 60_000;

/** Each shelf and each session is a write of its own, so that none holds a lock for long. */
export async function expire(database: Database, cutoff: { before?: number; now: number }): Promise<boolean> {
  const moreClaims = await database.write(expireClaims, toBound(cutoff.now));
  if (await discardAbandoned(database, toBound(cutoff.now))) return true;
  if (cutoff.before === undefined) return moreClaims;
  const before = toBound(cutoff.before);

  const turns = await rowsOf(database, selectOldTurns({ before }));
  for (const shelf of await byShelf(database, turns, before)) await database.write(deleteTurns, shelf);
  if (turns.length === TURNS_PER_BATCH) return true;

  const sessions = await rowsOf(database, selectIdleSessions({ before }));
  for (const { id } of sessions) await database.write(expireSession, { id, before }, "bulk");
  const moreRevisions = await database.write(expireRevisions, before);
  return moreClaims || moreRevisions || sessions.length === SESSIONS_PER_BATCH;
}

const ABANDONED_AFTER_MS = 3_600_000;

const selectHiddenSession = statement<{ before: number }>()((db, p) =>
  db
    .selectFrom("sessions")
    .select("id")
    .where("epoch", "<", sql.lit(0))
    .where(sql<boolean>`active_at + 0 < ${p.before}`)
    .limit(sql.lit(1)),
);

/** Format 1 wrote a long import into a hidden session, which stayed if its process died. Removes one of those. */
async function discardAbandoned(database: Database, now: number): Promise<boolean> {
  const before = now - ABANDONED_AFTER_MS;
  const abandoned = await rowOf(database, selectHiddenSession({ before }));
  if (abandoned) await database.write(expireSession, { id: abandoned.id, before }, "bulk");
  return abandoned !== undefined;
}

/** A turn is as old as its latest step. */
function oldTurns(db: Builder, before: number) {
  const recentStep = db
    .selectFrom("steps")
    .select("step")
    .where(sql<boolean>`turn_id = turns.id and steps.created_at >= ${before}`);
  return db
    .selectFrom("turns")
    .select(TURN_KEYS)
    .where("created_at", "<", before)
    .where(sql<boolean>`not exists ${recentStep}`)
    .orderBy("created_at")
    .limit(sql.lit(TURNS_PER_BATCH));
}

const selectOldTurns = statement<{ before: number }>()((db, p) => oldTurns(db, p.before));

/** A sweep reads the whole shelf, so other old turns of the same shelf go with the ones that were found. */
async function byShelf(database: Database, turns: readonly TurnKeys[], before: number) {
  const shelves = new Map<string, readonly TurnKeys[]>();
  for (const turn of turns) {
    const { id, session, session_id: shelf } = turn;
    if (shelf === null) shelves.set(id, [turn]);
    else if (!shelves.has(shelf)) {
      const old = await rowsOf(database, (db) => oldTurns(db, before).where(onShelf(turn, session !== null)));
      shelves.set(
        shelf,
        old.filter((other) => other.session_id === shelf),
      );
    }
  }
  return shelves.values();
}

const selectIdleSessions = statement<{ before: number }>()((db, p) =>
  db
    .selectFrom("sessions")
    .select("id")
    .where("active_at", "<", p.before)
    .orderBy("active_at")
    .limit(sql.lit(SESSIONS_PER_BATCH)),
);

export async function expireSession(
  tx: Transaction,
  { id, before }: { id: string; before: number },
): Promise<void> {
  const session = await lockSession(tx, id);
  if (!session || session.active_at >= before) return;
  const latest = await rowOf(tx, (db) =>
    db
      .selectFrom("turns")
      .select("created_at")
      .where("session", "=", session.session)
      .where("app", "=", session.app)
      .orderBy("created_at", "desc")
      .limit(1),
  );
  if (!latest) return deleteLockedSession(tx, session);
  // Opening a turn does not write to its session, so the session learns of it here.
  const activeAt = Math.max(latest.created_at, before);
  await tx.end([update("sessions", { id }, { active_at: activeAt })]);
}

const deleteOldClaims = statement<{ now: number }>()((db, p) => {
  const old = db
    .selectFrom("claims")
    .select(["app", "key"])
    .where("expires_at", "<=", p.now)
    .limit(sql.lit(ROWS_PER_BATCH));
  // The outer test spares a claim that is being renewed at this moment.
  return db
    .deleteFrom("claims")
    .where(sql<boolean>`(app, key) in ${old}`)
    .where(sql<boolean>`expires_at + 0 <= ${p.now}`);
});

export async function expireClaims(tx: Transaction, now: number): Promise<boolean> {
  tx.lock("exclusive", "expiry");
  const [deleted] = await tx.end([deleteOldClaims({ now })]);
  return deleted.changed === ROWS_PER_BATCH;
}

const deleteOldEntries = statement<{ before: number }>()((db, p) => {
  const witness = db
    .selectFrom("turns")
    .select("turns.id")
    .where(sql<boolean>`turns.subject = s.subject and turns.app = s.app`)
    .where(sql<boolean>`turns.created_at <= e.ended_at + ${sql.lit(READ_TO_STAMP_MS)}`);
  const old = db
    .selectFrom("entries as e")
    .innerJoin("subjects as s", "s.id", "e.subject_id")
    .select(["e.subject_id", "e.revision"])
    .where("e.ended_at", "<", p.before)
    .where(sql<boolean>`not exists ${witness}`)
    .limit(sql.lit(ROWS_PER_BATCH));
  return db.deleteFrom("entries").where(sql<boolean>`(subject_id, revision) in ${old}`);
});

const deleteOldSummaries = statement<{ before: number }>()((db, p) => {
  const witness = db
    .selectFrom("turns")
    .select("turns.id")
    .where(sql<boolean>`turns.session = s.session and turns.app = s.app`)
    .where(
      sql<boolean>`(turns.created_at <= m.ended_at + ${sql.lit(READ_TO_STAMP_MS)} or turns.summary_revision = m.revision)`,
    );
  const old = db
    .selectFrom("summaries as m")
    .innerJoin("sessions as s", "s.id", "m.session_id")
    .select(["m.session_id", "m.revision"])
    .where("m.ended_at", "<", p.before)
    .where(sql<boolean>`not exists ${witness}`)
    .limit(sql.lit(ROWS_PER_BATCH));
  return db.deleteFrom("summaries").where(sql<boolean>`(session_id, revision) in ${old}`);
});

/** Removes superseded memory, state and summaries that no kept window can have seen. */
export async function expireRevisions(tx: Transaction, before: number): Promise<boolean> {
  tx.lock("exclusive", "expiry");
  const results = await tx.end([deleteOldEntries({ before }), deleteOldSummaries({ before })]);
  return results.some(({ changed }) => changed === ROWS_PER_BATCH);
}
