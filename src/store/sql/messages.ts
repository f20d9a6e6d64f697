import { sql, type Expression } from "kysely";
import type { StoredMessage } from "../contract/sessions.js";
import type { Reader } from "./database.js";
import { DATED_FIELDS, selectReplacedSince } from "./replaced.js";
import { toBound, withoutNulls } from "./rows.js";
import { statement, type Builder } from "./statement.js";

export const MESSAGE_FIELDS = [
  "messages.seq",
  "messages.json",
  "messages.content_tokens as contentTokens",
  "messages.tokens",
] as const;

/** The `seq` of the first message that ends past a token offset: one lookup, however long the session. */
export function firstSeqPast(
  db: Builder,
  sessionId: Expression<string>,
  offset: Expression<number>,
  lastSeq: Expression<unknown>,
) {
  return db
    .selectFrom("messages as reach")
    .select("reach.seq")
    .where("reach.session_id", "=", sessionId)
    .where("reach.tokens_through", ">", offset)
    .where(sql<boolean>`reach.seq + 0 <= ${lastSeq}`)
    .orderBy("reach.tokens_through")
    .orderBy("reach.seq")
    .limit(sql.lit(1));
}

/** Rows past a session's length belong to a write that is under way. A hidden session has no messages. */
function lastSeqUpTo(db: Builder, p: { sessionId: string; throughSeq: number }) {
  return db
    .selectFrom("sessions")
    .select(sql<number>`case when length < ${p.throughSeq} then length else ${p.throughSeq} end`.as("seq"))
    .where("id", "=", p.sessionId)
    .where("epoch", ">=", sql.lit(0));
}

const selectAfter = statement<{ sessionId: string; afterSeq: number; throughSeq: number }>()((db, p) =>
  db
    .selectFrom("messages")
    .select(DATED_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">", p.afterSeq)
    .where("seq", "<=", lastSeqUpTo(db, p))
    .orderBy("seq"),
);

export async function listMessages(
  reader: Reader,
  sessionId: string,
  afterSeq: number,
  limit: number,
  edits?: number,
): Promise<StoredMessage[]> {
  const range = {
    sessionId,
    afterSeq: toBound(afterSeq),
    throughSeq: toBound(Math.max(afterSeq, 0) + limit),
  };
  const [standing, replaced] = await reader.run([
    selectAfter(range),
    edits === undefined ? undefined : selectReplacedSince({ ...range, edits }),
  ]);
  // An edit replaces all that follows some message.
  const firstReplaced = replaced.rows[0]?.seq ?? Infinity;
  return [...standing.rows.filter(({ seq }) => seq < firstReplaced), ...replaced.rows].map(withoutNulls);
}

const selectTail = statement<{ sessionId: string; throughSeq: number; tokens: number }>()((db, p) => {
  const last = db
    .selectFrom("messages as last")
    .where("last.session_id", "=", p.sessionId)
    .where("last.seq", "<=", lastSeqUpTo(db, p))
    .orderBy("last.seq", "desc")
    .limit(sql.lit(1));
  const offset = sql<number>`${last.select("last.tokens_through")} - ${p.tokens}`;
  return db
    .selectFrom("messages")
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">=", firstSeqPast(db, sql.val(p.sessionId), offset, lastSeqUpTo(db, p)))
    .where("seq", "<=", lastSeqUpTo(db, p))
    .orderBy("seq");
});

const REPLACED_A_READ = 64;

export async function readTail(
  reader: Reader,
  sessionId: string,
  throughSeq: number,
  tokens: number,
  edits?: number,
): Promise<readonly StoredMessage[]> {
  const end = { sessionId, throughSeq: toBound(throughSeq), tokens: Math.max(1, toBound(tokens)) };
  const [standing, replaced] = await reader.run([
    selectTail(end),
    edits === undefined ? undefined : selectReplacedSince({ ...end, afterSeq: end.throughSeq - 1, edits }),
  ]);
  if (replaced.rows.length === 0) return standing.rows;

  // Replaced messages have no running total, so they are read back until they are enough.
  const tail: StoredMessage[] = [];
  for (let seq = end.throughSeq, left = end.tokens; seq > 0 && left > 0; seq -= REPLACED_A_READ) {
    const count = Math.min(seq, REPLACED_A_READ);
    for (const message of (await listMessages(reader, sessionId, seq - count, count, edits)).reverse()) {
      if (left > 0) tail.push(message);
      left -= message.tokens;
    }
  }
  return tail.reverse();
}
