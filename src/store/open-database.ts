import { Defect } from "../core/defect.js";
import type { Database } from "./sql/database.js";

export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** A store's name for messages: a URL loses its password and its options. */
export function describeStore(db: string): string {
  if (!db.includes("://")) return db;
  if (!URL.canParse(db)) return `${db.slice(0, db.indexOf("://"))}://…`;
  const { protocol, host, pathname } = new URL(db);
  return `${protocol}//${host}${pathname}`;
}

export async function openDatabase(db = ":memory:"): Promise<Database> {
  try {
    return await openDialect(db);
  } catch (error) {
    const outage = error instanceof Defect;
    const reason = outage && error.cause instanceof Error ? error.cause : (error as Error);
    // A refused connection to a name with several addresses has a code and no message.
    const detail = `Cannot open the store ${describeStore(db)}: ${reason.message || (reason as { code?: string }).code}`;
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
