import { sql, type ColumnDefinitionBuilder, type CreateTableBuilder } from "kysely";
import type { DialectName } from "../../sql/database.js";
import type { Builder } from "../../sql/statement.js";
import type { Step } from "../step.js";

// With "C", both databases compare text by its bytes, whatever the server's locale.
const TYPES = {
  sqlite: { text: "text", integer: "integer", real: "real", bytes: "blob" },
  postgres: { text: 'text collate "C"', integer: "bigint", real: "double precision", bytes: "bytea" },
};

type Type = keyof (typeof TYPES)["sqlite"];
/** With `?`, it may be null. */
type Column = Type | `${Type}?`;

/** One feature's share of the migration. */
export type Part = (schema: ReturnType<typeof schemaOf>) => Step[];

export function schemaOf(db: Builder, dialect: DialectName) {
  const typeOf = (column: Column) => sql.raw(TYPES[dialect][column.replace("?", "") as Type]);
  const isNullable = (column: Column) => column.endsWith("?");
  return {
    db,
    dialect,

    /** On SQLite, `smallRows` keeps the rows in the key's own tree. */
    table(name: string, key: string[], columns: Record<string, Column>, { smallRows = false } = {}) {
      let table: CreateTableBuilder<string, string> = db.schema.createTable(name);
      for (const [column, type] of Object.entries(columns))
        table = table.addColumn(column, typeOf(type), (added) =>
          isNullable(type) ? added : added.notNull(),
        );
      table = table.addPrimaryKeyConstraint(`${name}_key`, key);
      return dialect === "sqlite"
        ? table.modifyEnd(smallRows ? sql`strict, without rowid` : sql`strict`)
        : table;
    },

    index: (on: string, by: string, columns: string[]) =>
      db.schema.createIndex(`${on}_by_${by}`).on(on).columns(columns),

    /** The rows that are there get null, or 0. Neither database rewrites them. */
    addColumn(table: string, column: string, type: "integer" | `${Type}?`) {
      const define = (added: ColumnDefinitionBuilder) =>
        isNullable(type) ? added : added.notNull().defaultTo(0);
      return db.schema.alterTable(table).addColumn(column, typeOf(type), define);
    },
  };
}
