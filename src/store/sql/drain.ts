import { sql, type DeleteQueryBuilder, type DeleteResult, type RawBuilder, type SqlBool } from "kysely";
import type { Transaction } from "./database.js";
import { statement } from "./statement.js";
import { LAYOUTS, type Table, type Tables } from "./tables.js";

/** Declares the deletion of any number of rows. On SQLite they go a few at a time, with a pause after each few. */
export function drain<Values extends object>(
  table: Table,
  condition: (values: Values) => RawBuilder<SqlBool>,
): (tx: Transaction, values: Values) => Promise<void> {
  type Deletion = DeleteQueryBuilder<Tables, Table, DeleteResult>;
  const { rowsAtOnce = 512 } = LAYOUTS[table];
  const all = statement<Values>()((db, p): Deletion => db.deleteFrom(table).where(condition(p)));
  const some = statement<Values>()((db, p): Deletion => {
    const few = sql`select ${keyOf(table)} from ${sql.table(table)} where ${condition(p)}`;
    return db
      .deleteFrom(table)
      .where(sql<SqlBool>`(${keyOf(table)}) in (${few} limit ${sql.lit(rowsAtOnce)})`);
  });
  return async (tx, values) => {
    if (tx.dialect === "postgres") return void (await tx.run([all(values)]));
    for (let deleted = rowsAtOnce; deleted === rowsAtOnce; await tx.pause()) {
      [{ changed: deleted }] = await tx.run([some(values)]);
    }
  };
}

export const keyOf = (table: Table) => sql.join(LAYOUTS[table].key.map((column) => sql.ref(column)));
