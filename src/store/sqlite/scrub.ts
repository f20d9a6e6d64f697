import type Sqlite from "better-sqlite3";
import { unavailable } from "../sql/database.js";

/** `secure_delete` misses the copies that rebalancing leaves in pages, and the log keeps old pages whole. */
export function scrub(handle: Sqlite.Database): void {
  handle.exec("vacuum");
  const [result] = handle.pragma("wal_checkpoint(truncate)") as { busy: number }[];
  if (result?.busy) throw unavailable("is being read by another process, so the erasure is not yet complete");
}
