import Sqlite from "better-sqlite3";

const LOCK_WAIT_MS = 2000;
const PAGE_BYTES = 4096;
const LOG_BYTES = 16 * 1024 * 1024;

/** A handle that may write. */
export function openHandle(path: string): Sqlite.Database {
  const handle = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  handle.pragma(`page_size = ${PAGE_BYTES}`);
  handle.pragma("journal_mode = wal");
  // In WAL mode the default would lose the last commits at a power cut.
  handle.pragma("synchronous = full");
  handle.pragma("secure_delete = on");
  handle.pragma(`wal_autocheckpoint = ${LOG_BYTES / PAGE_BYTES}`);
  handle.pragma(`journal_size_limit = ${2 * LOG_BYTES}`);
  return handle;
}
