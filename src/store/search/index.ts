import type { Database, Write } from "../sql/database.js";

export const SEARCH_WRITES: readonly Write<never, unknown>[] = [];

export type SearchStore = ReturnType<typeof searchStore>;

export function searchStore(_database: Database) {
  return {};
}
