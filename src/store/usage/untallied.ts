/** A write to a turn does no accounting: it only leaves a note, and the turn is tallied later with others. */
import { sql, type Expression } from "kysely";
import { statement, type Builder } from "../sql/statement.js";

/** Comes before a removal. On PostgreSQL, the note's row lock keeps a tally from adding to what is being removed. */
export function noteChanges(db: Builder, turnIds: Expression<unknown>) {
  return db
    .insertInto("untallied")
    .columns(["turn_id", "changes"])
    .expression(sql`select changed.id, 1 from ${turnIds} as changed where true`)
    .onConflict((conflict) =>
      conflict.column("turn_id").doUpdateSet({ changes: sql`untallied.changes + 1` }),
    );
}

/** Does nothing where the turn is not there. */
export const noteChange = statement<{ id: string }>()((db, p) =>
  noteChanges(db, db.selectFrom("turns").select("id").where("id", "=", p.id)),
);
