import { openDatabase } from "./open-database.js";
import { sqlStore } from "./sql/sql-store.js";
import type { Store } from "./store.js";

export { copyStore, type CopyProgress } from "./copy.js";
export { describeStore } from "./address.js";
export type * from "./store.js";

/** Opens a SQLite file or a `postgres://` URL, creating or migrating it. Without either, it is in memory. */
export async function openStore(db?: string): Promise<Store> {
  return sqlStore(await openDatabase(db));
}
