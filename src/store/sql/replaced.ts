/** An edit moves a session's end to `replaced_messages`, from where earlier turns still read it. */
import { sql, type SqlBool } from "kysely";
import type { Page, PageQuery } from "../contract/common.js";
import type { ReplacedMessage } from "../contract/sessions.js";
import { rowsOf, type Reader, type Transaction } from "./database.js";
import { mapPage, pageOf } from "./pages.js";
import { withoutNulls } from "./rows.js";
import { statement } from "./statement.js";
import type { SessionRow } from "./tables.js";

export const DATED_FIELDS = [
  "seq",
  "json",
  "content_tokens as contentTokens",
  "tokens",
  "created_at as createdAt",
  "turn_id as turnId",
] as const;

const KEPT_COLUMNS = [
  "session_id",
  "seq",
  "tokens",
  "content_tokens",
  "created_at",
  "turn_id",
  "json",
] as const;
const ROWS_A_PART = 64;

const copyPart = statement<{ id: string; edit: number; now: number; after: number; through: number }>()(
  (db, p) =>
    db
      .insertInto("replaced_messages")
      .columns([...KEPT_COLUMNS, "edit", "replaced_at"])
      .expression(
        db
          .selectFrom("messages")
          .select(KEPT_COLUMNS)
          .select([sql.val(p.edit).as("edit"), sql.val(p.now).as("replaced_at")])
          .where("session_id", "=", p.id)
          .where("seq", ">", p.after)
          .where("seq", "<=", p.through),
      ),
);

/** Copies the messages after `afterSeq`. Until the session's `edits` grow, the copies change no reader's answer. */
export async function stageReplaced(
  tx: Transaction,
  { id, edits, length }: SessionRow,
  afterSeq: number,
  now: number,
) {
  for (let after = afterSeq; after < length; after += ROWS_A_PART) {
    await tx.run([copyPart({ id, edit: edits, now, after, through: after + ROWS_A_PART })]);
    await tx.pause();
  }
}

/** Finds a row where a message up to `throughSeq` has been replaced since the session had so many edits. */
export const selectReplacement = statement<{ id: string; edits: number; throughSeq: number }>()((db, p) =>
  db
    .selectFrom("replaced_messages")
    .select("seq")
    .where("session_id", "=", p.id)
    .where("edit", ">=", p.edits)
    .where(sql<SqlBool>`seq + 0 <= ${p.throughSeq}`)
    .limit(sql.lit(1)),
);

/** The messages in a range that stood there after so many edits, and have been replaced since. */
export const selectReplacedSince = statement<{
  sessionId: string;
  afterSeq: number;
  throughSeq: number;
  edits: number;
}>()((db, p) => {
  const nextEdit = db
    .selectFrom("replaced_messages as same")
    .select("same.edit")
    .where(sql<SqlBool>`same.session_id = r.session_id and same.seq = r.seq and same.edit >= ${p.edits}`)
    .orderBy("same.edit")
    .limit(sql.lit(1));
  return db
    .selectFrom("replaced_messages as r")
    .select(DATED_FIELDS)
    .where("session_id", "=", p.sessionId)
    .where("seq", ">", p.afterSeq)
    .where("seq", "<=", p.throughSeq)
    .where("edit", "=", nextEdit)
    .orderBy("seq");
});

export async function listReplaced(
  reader: Reader,
  id: string,
  { limit, after = "0 0" }: PageQuery,
): Promise<Page<ReplacedMessage>> {
  const [edit, seq] = after.split(" ").map(Number);
  const rows = await rowsOf(reader, (db) =>
    db
      .selectFrom("replaced_messages")
      .select([...DATED_FIELDS, "edit", "replaced_at as replacedAt"])
      .where("session_id", "=", id)
      .where(sql<SqlBool>`(edit, seq) > (${edit}, ${seq})`)
      .where("edit", "<", db.selectFrom("sessions").select("edits").where("id", "=", id))
      .orderBy("edit")
      .orderBy("seq")
      .limit(limit + 1),
  );
  const page = pageOf(rows, limit, (row) => `${row.edit} ${row.seq}`);
  return mapPage(page, ({ edit: _, ...message }) => withoutNulls(message));
}
