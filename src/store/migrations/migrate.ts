import { sql } from "kysely";
import { rowOf, rowsOf, type DialectName, type Reader, type Transaction } from "../sql/database.js";
import { query, rawQuery, type Builder, type Query } from "../sql/statement.js";
import { builderFor, SCHEMA } from "../sql/builder.js";
import { first } from "./001-first.js";
import { unfinishedWrites } from "./002-unfinished-writes.js";
import { third } from "./003/index.js";
import type { Step } from "./step.js";

/** Append only. A store's format is the number of these that it has had. */
const MIGRATIONS: readonly ((db: Builder, dialect: DialectName) => Step[])[] = [
  first,
  unfinishedWrites,
  third,
];

export const FORMAT = MIGRATIONS.length;

const listTables = (dialect: DialectName): Query<{ name: string }> =>
  rawQuery(
    dialect === "sqlite"
      ? sql`select name from sqlite_schema where type = 'table'`
      : sql`select tablename as name from pg_tables where schemaname = ${SCHEMA}`,
  );

/** The store's format, 0 where it is empty. Throws where this release must leave it alone. */
export async function readFormat(reader: Reader, dialect: DialectName): Promise<number> {
  const tables = await rowsOf(reader, listTables(dialect));
  if (tables.length === 0) return 0;
  const format = tables.some(({ name }) => name === "mullion_format")
    ? await rowOf(reader, (db) => db.selectFrom("mullion_format").select("version"))
    : undefined;
  if (!format) {
    throw new Error(
      "It holds tables that are not Mullion's, and was left untouched. Name a new file or database.",
    );
  }
  if (format.version > FORMAT) {
    throw new Error(
      `A newer release wrote it (format ${format.version}; this release reads up to ${FORMAT}), and it was ` +
        "left untouched. Upgrade Mullion, or restore a backup from before the upgrade.",
    );
  }
  return format.version;
}

/** Answers whether the store is new. It is never half migrated, and replicas that start together take turns. */
export async function migrate(tx: Transaction, to = FORMAT): Promise<boolean> {
  tx.lock("exclusive", "format");
  const format = await readFormat(tx, tx.dialect);
  if (format >= to) return false;
  if (format === 0) await createFormatTable(tx);
  const steps = MIGRATIONS.slice(format, to).flatMap((migration) =>
    migration(builderFor(tx.dialect), tx.dialect),
  );
  for (const step of steps) await (typeof step === "function" ? step(tx) : tx.run([query(() => step)]));
  await tx.end([query((db) => db.updateTable("mullion_format").set({ version: to }))]);
  return format === 0;
}

async function createFormatTable(tx: Transaction): Promise<void> {
  if (tx.dialect === "postgres") {
    // "if not exists" would ask for a privilege that a role which was given the schema need not have.
    const exists = await rowOf(tx, rawQuery(sql`select 1 from pg_namespace where nspname = ${SCHEMA}`));
    if (!exists) await tx.run([query((db) => db.schema.createSchema(SCHEMA))]);
  }
  await tx.run([
    query((db) =>
      db.schema.createTable("mullion_format").addColumn("version", "integer", (c) => c.primaryKey()),
    ),
    query((db) => db.insertInto("mullion_format").values({ version: 0 })),
  ]);
}
