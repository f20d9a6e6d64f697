/**
 * A long conversation that starts a session is written in parts, so that other writes need not wait for it.
 * Its parts go to a staged session, which no name reaches, and one last write gives that its name. A staged
 * session has its subject, so erasure finds it, and the epoch -1.
 */
import { sql } from "kysely";
import type { SessionAppend, SessionStore } from "../store.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { lockOwners } from "./locks.js";
import { appendMessages } from "./messages.js";
import { selectSession, selectSessionById } from "./sessions.js";
import { query } from "./statement.js";
import { nameKey, optionalKey } from "./text.js";

const MESSAGES_PER_PART = 2048;
const ABANDONED_AFTER_MS = 3_600_000;

type Appended = ReturnType<SessionStore["append"]>;

/** Longer than any name's key. */
const stagedKey = (id: string) => `import ${id}`.padEnd(100);

export async function appendInParts(database: Database, append: SessionAppend): Appended {
  const { messages, newId: id } = append;
  const names = { app: nameKey(append.app), session: nameKey(append.session) };
  if (messages.length > MESSAGES_PER_PART && !(await rowOf(database, selectSession(names)))) {
    const discard = () =>
      database.write("expireSession", { id, before: Number.MAX_SAFE_INTEGER, onlyStaged: true });
    const outcome = await stageAndPublish(database, append).catch(async (error: unknown) => {
      // Where this fails too, `discardAbandoned` finds it later.
      await discard().catch(() => undefined);
      throw error;
    });
    if (typeof outcome === "object") return outcome;
    await discard();
    if (outcome === "claimed") return outcome;
  }
  return database.write("appendToSession", append);
}

async function stageAndPublish(database: Database, append: SessionAppend) {
  for (let from = 0; from < append.messages.length; from += MESSAGES_PER_PART) {
    const messages = append.messages.slice(from, from + MESSAGES_PER_PART);
    if (!(await database.write("stageMessages", { ...append, messages, from }))) return "stale";
  }
  return database.write("publishSession", { ...append, messages: [] });
}

/** False where the parts before it have been erased. */
export async function stageMessages(
  tx: Transaction,
  part: SessionAppend & { from: number },
): Promise<boolean> {
  const { newId: id, now } = part;
  const owners = { app: nameKey(part.app), session: stagedKey(id), subject: optionalKey(part.subject) };
  lockOwners(tx, owners, "exclusive");
  if (part.from === 0) {
    const names = { name: part.session, subject_name: part.subject ?? null };
    const empty = { length: 0, tokens: 0, summary_revision: 0, epoch: -1, active_at: now };
    await tx.run([query((db) => db.insertInto("sessions").values({ id, ...owners, ...names, ...empty }))]);
  }
  const staged = await rowOf(tx, selectSessionById({ id }));
  if (staged) await appendMessages(tx, staged, part.messages, now);
  return staged !== undefined;
}

/** Stale where the parts have been erased, or the name has been taken meanwhile. */
export async function publishSession(
  tx: Transaction,
  append: SessionAppend,
): Promise<{ lastSeq: number } | "claimed" | "stale"> {
  const { newId: id, claim, now } = append;
  const owners = {
    app: nameKey(append.app),
    session: nameKey(append.session),
    subject: optionalKey(append.subject),
  };
  lockOwners(tx, owners, "exclusive");
  tx.lock("exclusive", "session", owners.app, stagedKey(id));
  const [claimed, taken, found] = await tx.run([
    lockClaim(tx, claim, now),
    selectSession(owners),
    selectSessionById({ id }),
  ]);
  if (claimed.rows.length > 0) return "claimed";
  const [staged] = found.rows;
  if (!staged || taken.rows.length > 0) return "stale";
  await tx.end([
    query((db) => db.updateTable("sessions").set({ session: owners.session, epoch: 0 }).where("id", "=", id)),
    putClaim(claim && { ...claim, resultId: String(staged.length) }),
  ]);
  return { lastSeq: staged.length };
}

/** Removes one staged session whose process died. Answers whether there was one. */
export async function discardAbandoned(database: Database, now: number): Promise<boolean> {
  const before = now - ABANDONED_AFTER_MS;
  const [abandoned] = await rowsOf(
    database,
    query((db) =>
      db
        .selectFrom("sessions")
        .select("id")
        .where("epoch", "<", sql.lit(0))
        .where(sql<boolean>`active_at + 0 < ${before}`)
        .limit(1),
    ),
  );
  if (abandoned) await database.write("expireSession", { id: abandoned.id, before, onlyStaged: true });
  return abandoned !== undefined;
}
