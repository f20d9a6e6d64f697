import type { Database, Write } from "../sql/database.js";

export const USAGE_WRITES: readonly Write<never, unknown>[] = [];

export type UsageStore = ReturnType<typeof usageStore>;

export function usageStore(_database: Database) {
  return {};
}
