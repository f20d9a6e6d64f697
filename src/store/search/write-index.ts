import { sql, type SqlBool } from "kysely";
import { partsOf } from "../../base/parts.js";
import type { NewMessage } from "../contract/sessions.js";
import { insert, select } from "../sql/by-columns.js";
import { rowOf, type Transaction } from "../sql/database.js";
import { drain } from "../sql/drain.js";
import { lockSession } from "../sql/locks.js";
import { statement, type Query } from "../sql/statement.js";
import type { SessionRow } from "../sql/tables.js";
import type { SearchTables } from "./tables.js";

type Session = Pick<SessionRow, "id" | "app" | "subject">;

/** From the keys of its names. */
export function scopeOf({ id, app, subject }: Session): string {
  return subject === null ? id : JSON.stringify([app, subject]);
}

export interface IndexAddition {
  readonly messages: readonly Pick<NewMessage, "createdAt" | "entry">[];
  readonly now: number;
  /** For messages that have none of their own. */
  readonly createdAt?: number;
}

// Blocks are read by the hundred, in one stretch.
const CHARS_A_BLOCK = 16_000;

// It starts at the time, so a scope that is made again repeats no revision that a turn has recorded. The row stays
// locked until the commit, so a reader never finds a revision that an earlier one has yet to join.
const advance = statement<Omit<SearchTables["search_scopes"], "embedded">>()((db, p) =>
  db
    .insertInto("search_scopes")
    .values({
      scope: p.scope,
      app: p.app,
      subject: p.subject,
      epoch: p.epoch,
      revision: p.revision,
      embedded: 0,
    })
    .onConflict((taken) =>
      taken.column("scope").doUpdateSet({ revision: sql`search_scopes.revision + 1`, embedded: 0 }),
    ),
);

const insertLast = statement<Omit<SearchTables["search_blocks"], "revision">>()((db, p) =>
  db.insertInto("search_blocks").values({
    session_id: p.session_id,
    edits: p.edits,
    first_seq: p.first_seq,
    scope: p.scope,
    revision: db.selectFrom("search_scopes").select("revision").where("scope", "=", p.scope),
    from_seq: p.from_seq,
    stored_at: p.stored_at,
    json: p.json,
  }),
);

/** Indexes messages that follow a session's `length`. No search sees the `parts` before `publish` has run. */
export function indexAddition(
  session: Session & Pick<SessionRow, "length" | "edits">,
  { messages, now, createdAt }: IndexAddition,
): { parts: Query[][]; publish: Query[] } {
  const { id, app, subject, edits, length } = session;
  const blocks: Pick<
    SearchTables["search_blocks"],
    "session_id" | "edits" | "first_seq" | "stored_at" | "json"
  >[] = [];
  for (const [offset, message] of messages.entries()) {
    const item = `[${message.createdAt ?? createdAt ?? null},${message.entry}]`;
    const block = blocks.at(-1);
    if (block && block.json.length < CHARS_A_BLOCK) block.json += `,${item}`;
    else blocks.push({ session_id: id, edits, first_seq: length + offset + 1, stored_at: now, json: item });
  }
  for (const block of blocks) block.json = `[${block.json}]`;

  const last = blocks.pop();
  if (!last || messages[0]?.entry === undefined) return { parts: [], publish: [] };
  const scope = scopeOf(session);
  return {
    parts: partsOf(blocks, ({ json }) => json.length).map((part) => insert("search_blocks", part)),
    publish: [
      advance({ scope, app, subject, epoch: `${id} made`, revision: now }),
      insertLast({ ...last, scope, from_seq: length + 1 }),
    ],
  };
}

export interface OldMessages extends IndexAddition {
  readonly sessionId: string;
  readonly afterSeq: number;
}

/** Indexes some of the messages that an earlier release stored, unless another replica has. */
export async function indexOldMessages(tx: Transaction, old: OldMessages): Promise<void> {
  const session = await lockSession(tx, old.sessionId);
  const first = { session_id: old.sessionId, edits: 0, first_seq: old.afterSeq + 1 };
  if (!session || session.epoch < 0 || (await rowOf(tx, select("search_blocks", first)))) return;
  const { parts, publish } = indexAddition({ ...session, length: old.afterSeq, edits: 0 }, old);
  await tx.end([...parts.flat(), ...publish]);
}

/** Removes what an append that was cut off had written of the index. */
export const drainUnpublishedBlocks = drain<Pick<SessionRow, "id" | "length" | "edits">>(
  "search_blocks",
  (p) => sql`session_id = ${p.id} and edits = ${p.edits} and first_seq > ${p.length}`,
);

const renewEpoch = statement<{ scope: string; epoch: string }>()((db, p) =>
  db.updateTable("search_scopes").set({ epoch: p.epoch }).where("scope", "=", p.scope),
);

const removeIfLast = statement<{ scope: string; id: string }>()((db, p) => {
  const others = db
    .selectFrom("search_blocks")
    .select("revision")
    .where("scope", "=", p.scope)
    .where("session_id", "!=", p.id);
  return db
    .deleteFrom("search_scopes")
    .where("scope", "=", p.scope)
    .where(sql<SqlBool>`not exists ${others}`);
});

/** Tells every replica that a session has left its scope. It must share a commit with the session's removal. */
export async function leaveScope(tx: Transaction, id: string): Promise<void> {
  const session = await rowOf(tx, select("sessions", { id }));
  if (!session || session.epoch < 0) return;
  const scope = scopeOf(session);
  await tx.run([renewEpoch({ scope, epoch: `${id} left` }), removeIfLast({ scope, id })]);
}
