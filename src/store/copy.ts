import { existsSync } from "node:fs";
import { sql } from "kysely";
import { describeStore, isPostgresUrl } from "./address.js";
import { openDatabase } from "./open-database.js";
import { rowOf, rowsOf, type Reader, type Transaction } from "./sql/database.js";
import { keyOf } from "./sql/drain.js";
import { recover } from "./sql/recovery.js";
import { query } from "./sql/statement.js";
import { LAYOUTS, TABLES, type Table } from "./sql/tables.js";
import { readNotes } from "./sqlite/unfinished.js";

type Row = Record<string, unknown>;

const MOST_ROWS = 512;
const CHARACTERS_PER_BATCH = 4_000_000;

export interface CopyProgress {
  readonly table: string;
  /** Rows, over all tables. */
  readonly copied: number;
  readonly total: number;
}

/**
 * Copies one snapshot of a store into an empty one, in one transaction: a copy that fails leaves the target
 * empty. Either may be a SQLite file or a `postgres://` URL. Answers the number of rows.
 */
export async function copyStore(
  from: string,
  to: string,
  onProgress: (progress: CopyProgress) => void = () => {},
): Promise<number> {
  if (!isPostgresUrl(from) && !existsSync(from))
    throw new Error(`There is no store at ${describeStore(from)}.`);
  const source = await openDatabase(from);
  try {
    const target = await openDatabase(to);
    try {
      return await source.hold("read", (reader) =>
        target.hold("write", async (tx) => {
          tx.lock("exclusive", "copy");
          await assertEmpty(tx, to);
          const copied = await copyTables(reader, tx, onProgress);
          // A snapshot of a store in use may catch a long write between two of its parts.
          for (const { recovery } of await readNotes(reader)) await recover(tx, recovery);
          return copied;
        }),
      );
    } finally {
      await target.close();
    }
  } finally {
    await source.close();
  }
}

async function assertEmpty(target: Reader, name: string): Promise<void> {
  for (const table of TABLES) {
    if (!(await rowOf(target, (db) => db.selectFrom(table).select(sql.lit(1).as("found")).limit(1))))
      continue;
    throw new Error(
      `The store ${describeStore(name)} already holds ${table}. Copy into a new file or an empty database.`,
    );
  }
}

async function copyTables(
  source: Reader,
  target: Transaction,
  onProgress: (progress: CopyProgress) => void,
): Promise<number> {
  const counts = await source.run(
    TABLES.map((table) =>
      query((db) => db.selectFrom(table).select((eb) => eb.fn.countAll<number>().as("rows"))),
    ),
  );
  const total = counts.reduce((sum, { rows: [count] }) => sum + (count?.rows ?? 0), 0);
  let copied = 0;
  for (const table of TABLES) {
    for await (const rows of batchesOf(source, table)) {
      await target.run([query((db) => db.insertInto(table).values(rows))]);
      copied += rows.length;
      onProgress({ table, copied, total });
    }
  }
  return copied;
}

/** A row may be ten bytes or ten megabytes, so each batch is sized by the one before. */
async function* batchesOf(source: Reader, table: Table): AsyncGenerator<readonly Row[]> {
  const key: readonly string[] = LAYOUTS[table].key;
  let last: Row | undefined;
  for (let size = 8; ;) {
    const after =
      last && sql<boolean>`(${keyOf(table)}) > (${sql.join(key.map((column) => last?.[column]))})`;
    const rows: readonly Row[] = await rowsOf(source, (db) =>
      db
        .selectFrom(table)
        .selectAll()
        .where(after ?? sql.lit(true))
        .orderBy(keyOf(table))
        .limit(size),
    );
    if (rows.length === 0) return;
    yield rows;
    last = rows.at(-1);
    const characters = rows
      .flatMap(Object.values)
      .reduce((sum: number, value) => sum + String(value).length, 0);
    size = Math.min(MOST_ROWS, size * 2, Math.ceil((rows.length * CHARACTERS_PER_BATCH) / characters));
  }
}
