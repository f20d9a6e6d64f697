import type { Layouts } from "../sql/layout.js";

export interface SearchTables {}

export const SEARCH_LAYOUTS: Layouts<SearchTables> = {};
