import type { Database, Write } from "../sql/database.js";

export const GATEWAY_WRITES: readonly Write<never, unknown>[] = [];

export type GatewayStore = ReturnType<typeof gatewayStore>;

export function gatewayStore(_database: Database) {
  return {};
}
