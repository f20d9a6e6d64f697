import type { Compilable } from "kysely";
import type { Transaction } from "../sql/database.js";

/** A statement of a migration, or work that SQL alone cannot do. */
export type Step = Compilable | ((tx: Transaction) => Promise<void>);
