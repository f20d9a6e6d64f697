import { sql, type Expression } from "kysely";
import { partsOf } from "../../base/parts.js";
import type { NewMessage, StoredMessage } from "../contract/sessions.js";
import { insert, select, update } from "./by-columns.js";
import { rowOf, rowsOf, type Reader, type Transaction } from "./database.js";
import { drain } from "./drain.js";
import { toBound } from "./rows.js";
import { statement, type Builder, type Query } from "./statement.js";
import type { SessionRow } from "./tables.js";

export const MESSAGE_FIELDS = [
  "messages.seq",
  "messages.json",
  "messages.content_tokens as contentTokens",
  "messages.tokens",
] as const;

/** The `seq` of the first message that ends past a token offset: one lookup, however long the session. */
export function firstSeqPast(db: Builder, sessionId: Expression<string>, offset: Expression<number>) {
  return db
    .selectFrom("messages as reach")
    .select("reach.seq")
    .where("reach.session_id", "=", sessionId)
    .where("reach.tokens_through", ">", offset)
    .orderBy("reach.tokens_through")
    .orderBy("reach.seq")
    .limit(sql.lit(1));
}

/** Rows past a session's length belong to an append that is under way. A hidden session has no messages. */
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
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">", p.afterSeq)
    .where("seq", "<=", lastSeqUpTo(db, p))
    .orderBy("seq"),
);

export function listMessages(
  reader: Reader,
  sessionId: string,
  afterSeq: number,
  limit: number,
): Promise<readonly StoredMessage[]> {
  const throughSeq = toBound(Math.max(afterSeq, 0) + limit);
  return rowsOf(reader, selectAfter({ sessionId, afterSeq: toBound(afterSeq), throughSeq }));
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
    .where("seq", ">=", firstSeqPast(db, sql.val(p.sessionId), offset))
    .where("seq", "<=", lastSeqUpTo(db, p))
    .orderBy("seq");
});

export function readTail(
  reader: Reader,
  sessionId: string,
  throughSeq: number,
  tokens: number,
): Promise<readonly StoredMessage[]> {
  return rowsOf(
    reader,
    selectTail({ sessionId, throughSeq: toBound(throughSeq), tokens: Math.max(1, toBound(tokens)) }),
  );
}

/**
 * Writes all but the last part of an append past the session's end, where no reader looks. The `publish`
 * queries write that part and move the end. The caller holds the session's lock.
 */
export async function stageMessages(
  tx: Transaction,
  session: Pick<SessionRow, "id" | "length" | "tokens">,
  messages: readonly NewMessage[],
  now: number,
): Promise<{ lastSeq: number; publish: Query[] }> {
  let { length, tokens } = session;
  const add = (part: readonly NewMessage[]): Query[] =>
    insert(
      "messages",
      part.map((message) => ({
        session_id: session.id,
        seq: (length += 1),
        tokens: Math.ceil(message.tokens),
        content_tokens: message.contentTokens,
        tokens_through: (tokens += Math.ceil(message.tokens)),
        json: message.json,
      })),
    );

  const parts = partsOf(messages, ({ json }) => json.length);
  const last = parts.pop();
  if (!last) return { lastSeq: length, publish: [] };
  tx.ifCutOff({ do: "discard-messages", sessionId: session.id });
  for (const part of parts) {
    await tx.run(add(part));
    await tx.pause();
  }
  const publish = [...add(last), update("sessions", { id: session.id }, { length, tokens, active_at: now })];
  return { lastSeq: length, publish };
}

const drainPast = drain<{ id: string; length: number }>(
  "messages",
  (p) => sql`session_id = ${p.id} and seq > ${p.length}`,
);

export async function discardUnpublished(tx: Transaction, id: string): Promise<void> {
  const session = await rowOf(tx, select("sessions", { id }));
  await drainPast(tx, { id, length: session?.length ?? 0 });
}
