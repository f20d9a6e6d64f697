import type { Layouts } from "../sql/layout.js";

export interface GatewayTables {}

export const GATEWAY_LAYOUTS: Layouts<GatewayTables> = {};
