import type { Layouts } from "../sql/layout.js";

export interface GatewayTables {
  model_calls: { turn_id: string; id: string; step: number; awaits: string | null; json: string };
}

export const GATEWAY_LAYOUTS: Layouts<GatewayTables> = {
  model_calls: { key: ["turn_id", "id"], of: { turns: "turn_id" }, rowsAtOnce: 100 },
};
