import Sqlite from "better-sqlite3";

const LOCK_WAIT_MS = 2000;
/** A turn's row is 2 to 3 kB. It fills small pages, but would leave up to half of a larger one empty. */
const PAGE_BYTES = 1024;
const CHECKPOINT_PAGES = 8192;
const KEPT_LOG_BYTES = 32 * 1024 * 1024;

/** A handle that may write. */
export function openHandle(path: string): Sqlite.Database {
  const handle = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  handle.pragma(`page_size = ${PAGE_BYTES}`);
  useLog(handle);
  // In WAL mode the default would lose the last commits at a power cut.
  handle.pragma("synchronous = full");
  handle.pragma("secure_delete = on");
  handle.pragma(`journal_size_limit = ${KEPT_LOG_BYTES}`);
  limitPageCache(handle);
  setCheckpoints(handle, "automatic");
  return handle;
}

/** The system caches the file too, so a small cache here costs little. The default is 16 MB a handle. */
export function limitPageCache(handle: Sqlite.Database): void {
  handle.pragma("cache_size = -4000");
}

/** When two handles switch a new file at once, SQLite fails one of them without waiting. */
function useLog(handle: Sqlite.Database): void {
  try {
    handle.pragma("journal_mode = wal");
  } catch {
    handle.exec("begin immediate; commit");
    handle.pragma("journal_mode = wal");
  }
}

export function setCheckpoints(handle: Sqlite.Database, mode: "automatic" | "manual"): void {
  handle.pragma(`wal_autocheckpoint = ${mode === "automatic" ? CHECKPOINT_PAGES : 0}`);
}
