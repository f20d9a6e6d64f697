import type { Layouts } from "../sql/layout.js";

export interface UsageTables {}

export const USAGE_LAYOUTS: Layouts<UsageTables> = {};
