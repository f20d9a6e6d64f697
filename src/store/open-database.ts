import { Defect } from "../core/defect.js";
import { describeStore, isPostgresUrl } from "./address.js";
import type { Database } from "./sql/database.js";

export async function openDatabase(db = ":memory:"): Promise<Database> {
  try {
    return await openDialect(db);
  } catch (error) {
    const outage = error instanceof Defect;
    const reason = outage && error.cause instanceof Error ? error.cause : (error as Error);
    const detail = `Cannot open the store ${describeStore(db)}: ${reason.message}`;
    throw outage
      ? new Defect(error.defect, detail, {}, { cause: error })
      : new Error(detail, { cause: error });
  }
}

/** Only the driver in use is loaded. */
async function openDialect(db: string): Promise<Database> {
  if (db === ":memory:") return (await import("./sqlite/memory.js")).openMemory();
  if (isPostgresUrl(db)) return (await import("./postgres/postgres.js")).openPostgres(db);
  if (db === "" || /^[a-z][a-z\d+]+:\/\//i.test(db))
    throw new Error("Give the path of a SQLite file, or a postgres:// URL.");
  return (await import("./sqlite/file.js")).openFile(db);
}
