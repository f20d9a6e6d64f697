import { sql, type Expression } from "kysely";
import type { NewMessage, StoredMessage } from "../store.js";
import { rowsOf, type Reader, type Transaction } from "./database.js";
import { toBound } from "./rows.js";
import { listStatement, statement, type Builder } from "./statement.js";
import type { MessageRow, SessionRow } from "./tables.js";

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

const selectAfter = statement<{ sessionId: string; afterSeq: number; throughSeq: number }>()((db, p) =>
  db
    .selectFrom("messages")
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">", p.afterSeq)
    .where("seq", "<=", p.throughSeq)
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
    .where("last.seq", "<=", p.throughSeq)
    .orderBy("last.seq", "desc")
    .limit(sql.lit(1));
  const offset = sql<number>`${last.select("last.tokens_through")} - ${p.tokens}`;
  return db
    .selectFrom("messages")
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">=", firstSeqPast(db, sql.val(p.sessionId), offset))
    .where("seq", "<=", p.throughSeq)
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

const insertMessages = listStatement<{ sessionId: string }, Omit<MessageRow, "session_id">>()((db, p, rows) =>
  db.insertInto("messages").values(
    rows.map(({ seq, tokens, content_tokens, tokens_through, json }) => ({
      session_id: p.sessionId,
      seq,
      tokens,
      content_tokens,
      tokens_through,
      json,
    })),
  ),
);

const growSession = statement<{ id: string; length: number; tokens: number; now: number }>()((db, p) =>
  db
    .updateTable("sessions")
    .set({ length: p.length, tokens: p.tokens, active_at: p.now })
    .where("id", "=", p.id),
);

/** A large import is sent in parts, and the event loop runs between them. */
const MESSAGES_AT_ONCE = 1024;

/** The caller holds the session's lock. Answers the `seq` of its last message. */
export async function appendMessages(
  tx: Transaction,
  session: Pick<SessionRow, "id" | "length" | "tokens">,
  messages: readonly NewMessage[],
  now: number,
): Promise<number> {
  let { length, tokens } = session;
  for (let at = 0; at < messages.length; at += MESSAGES_AT_ONCE) {
    const rows = messages.slice(at, at + MESSAGES_AT_ONCE).map((message) => {
      length += 1;
      tokens += Math.ceil(message.tokens);
      return {
        seq: length,
        tokens: Math.ceil(message.tokens),
        content_tokens: message.contentTokens,
        tokens_through: tokens,
        json: message.json,
      };
    });
    await tx.run([
      ...insertMessages({ sessionId: session.id }, rows),
      growSession({ id: session.id, length, tokens, now }),
    ]);
  }
  return length;
}
