import { sql } from "kysely";
import { partsOf } from "../../base/parts.js";
import type { NewMessage } from "../contract/sessions.js";
import { drainUnpublishedBlocks, indexAddition } from "../search/write-index.js";
import { insert, select, update } from "./by-columns.js";
import { rowOf, type Transaction } from "./database.js";
import { drain } from "./drain.js";
import { stageReplaced } from "./replaced.js";
import { statement, type Query } from "./statement.js";
import type { SessionRow } from "./tables.js";

export interface Addition {
  readonly messages: readonly NewMessage[];
  readonly firstWords?: string;
  readonly now: number;
  /** For messages that have none of their own. */
  readonly createdAt?: number;
  readonly turnId?: string;
}

/** The `publish` queries make an addition visible, and must share one commit. */
export interface Staged {
  readonly lastSeq: number;
  readonly publish: Query[];
}

/**
 * Queries that insert each part of an addition after the session's end, and those that then move that end. Making
 * all the parts at once would hold up other writes, so each is made when it is called, which must be in order.
 */
function insertions(session: SessionRow, addition: Addition) {
  const { messages, firstWords, now, createdAt, turnId } = addition;
  let { length, tokens } = session;
  const parts = partsOf(messages, ({ json }) => json.length).map(
    (part) => () =>
      insert(
        "messages",
        part.map((message) => ({
          session_id: session.id,
          seq: (length += 1),
          tokens: Math.ceil(message.tokens),
          content_tokens: message.contentTokens,
          tokens_through: (tokens += Math.ceil(message.tokens)),
          created_at: message.createdAt ?? createdAt,
          turn_id: message.turnId ?? turnId,
          json: message.json,
        })),
      ),
  );
  const lastSeq = session.length + messages.length;
  const allTokens = messages.reduce((sum, message) => sum + Math.ceil(message.tokens), session.tokens);
  const isStart = session.length === 0 && lastSeq > 0;
  const first_words = isStart ? (firstWords ?? session.first_words) : (session.first_words ?? firstWords);
  const changes = { length: lastSeq, tokens: allTokens, edits: session.edits, first_words, active_at: now };
  const index = indexAddition(session, addition);
  const moveEnd = [update("sessions", { id: session.id }, changes), ...index.publish];
  return { parts: [...index.parts.map((part) => () => part), ...parts], lastSeq, moveEnd };
}

/** Writes all but the last part past the session's end, where no reader looks. The caller holds its lock. */
export async function stageMessages(
  tx: Transaction,
  session: SessionRow,
  addition: Addition,
): Promise<Staged> {
  const { parts, lastSeq, moveEnd } = insertions(session, addition);
  const last = parts.pop();
  tx.ifCutOff({ do: "discard-messages", sessionId: session.id });
  for (const part of parts) {
    await tx.run(part());
    await tx.pause();
  }
  return { lastSeq, publish: [...(last?.() ?? []), ...moveEnd] };
}

const deleteBetween = statement<{ id: string; afterSeq: number; lastSeq: number }>()((db, p) =>
  db
    .deleteFrom("messages")
    .where("session_id", "=", p.id)
    .where("seq", ">", p.afterSeq)
    .where("seq", "<=", p.lastSeq),
);

/** Puts an addition in place of what follows `afterSeq`. Once it is published, call `discardUnpublished`. */
export async function stageEdit(
  tx: Transaction,
  session: SessionRow,
  afterSeq: number,
  addition: Addition,
): Promise<Staged> {
  const { id } = session;
  tx.ifCutOff({ do: "discard-messages", sessionId: id });
  await stageReplaced(tx, session, afterSeq, addition.now);
  const lastKept = await rowOf(tx, select("messages", { session_id: id, seq: afterSeq }));
  const shortened = {
    ...session,
    length: afterSeq,
    tokens: lastKept?.tokens_through ?? 0,
    edits: session.edits + 1,
  };
  const { parts, lastSeq, moveEnd } = insertions(shortened, addition);
  return {
    lastSeq,
    publish: [deleteBetween({ id, afterSeq, lastSeq }), ...parts.flatMap((part) => part()), ...moveEnd],
  };
}

type End = Pick<SessionRow, "id" | "length" | "edits">;
const drainPastEnd = drain<End>("messages", (p) => sql`session_id = ${p.id} and seq > ${p.length}`);
const drainStagedEdit = drain<End>(
  "replaced_messages",
  (p) => sql`session_id = ${p.id} and edit = ${p.edits}`,
);

/** Removes the rows that are no part of a session: those of a write that was cut off, or that an edit left. */
export async function discardUnpublished(tx: Transaction, id: string): Promise<void> {
  const end = (await rowOf(tx, select("sessions", { id }))) ?? { id, length: 0, edits: 0 };
  await drainPastEnd(tx, end);
  await drainStagedEdit(tx, end);
  await drainUnpublishedBlocks(tx, end);
}
