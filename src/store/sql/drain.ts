import { sql, type DeleteQueryBuilder, type DeleteResult, type RawBuilder, type SqlBool } from "kysely";
import type { Transaction } from "./database.js";
import { statement } from "./statement.js";
import type { Tables } from "./tables.js";

// A row may hold megabytes, all of which are overwritten as it goes.
const ROWS_AT_ONCE = 4;

/** Declares the deletion of any number of rows. On SQLite they go a few at a time, with a pause after each few. */
export function drain<Values extends object>(
  table: keyof Tables,
  condition: (values: Values) => RawBuilder<SqlBool>,
): (tx: Transaction, values: Values) => Promise<void> {
  type Deletion = DeleteQueryBuilder<Tables, keyof Tables, DeleteResult>;
  const all = statement<Values>()((db, p): Deletion => db.deleteFrom(table).where(condition(p)));
  const some = statement<Values>()((db, p): Deletion => {
    const few = db
      .selectFrom(table)
      .select(sql`rowid`.as("id"))
      .where(condition(p))
      .limit(sql.lit(ROWS_AT_ONCE));
    return db.deleteFrom(table).where(sql<SqlBool>`rowid in ${few}`);
  });
  return async (tx, values) => {
    if (tx.dialect === "postgres") return void (await tx.run([all(values)]));
    for (let deleted = ROWS_AT_ONCE; deleted === ROWS_AT_ONCE; await tx.pause()) {
      [{ changed: deleted }] = await tx.run([some(values)]);
    }
  };
}
