import { sql, type Compilable } from "kysely";
import type { DialectName } from "../sql/database.js";
import type { Builder } from "../sql/statement.js";

export function unfinishedWrites(db: Builder, dialect: DialectName): Compilable[] {
  const [text, integer] =
    dialect === "sqlite" ? [sql`text`, sql`integer`] : [sql`text collate "C"`, sql`bigint`];
  const table = db.schema
    .createTable("unfinished_writes")
    .addColumn("id", text, (column) => column.notNull())
    .addColumn("touched_at", integer, (column) => column.notNull())
    .addColumn("locks", text, (column) => column.notNull())
    .addColumn("recovery", text, (column) => column.notNull())
    .addPrimaryKeyConstraint("unfinished_writes_key", ["id"]);
  return [dialect === "sqlite" ? table.modifyEnd(sql`strict`) : table];
}
