import pg from "pg";
import { unavailable } from "../sql/database.js";

/** By SQLSTATE, or its class. */
const OUTAGES: readonly (readonly [RegExp, string])[] = [
  [/^53100/, "is out of disk space"],
  [/^53/, "is out of connections or memory"],
  [/^(55P03|40)/, "is locked by another transaction"],
  [/^57014/, "took too long to answer"],
  [/^25006/, "is read-only at present"],
  [/^(28|3D000)/, "refused the connection"],
  [/^(08|57|58|25P03|55000)/, "cannot be reached"],
];

/** For what the driver throws. An outage becomes its defect; any other error is a fault in the code. */
export function explain(error: unknown): Error {
  if (!(error instanceof pg.DatabaseError)) return unavailable("cannot be reached", error);
  const outage = OUTAGES.find(([codes]) => codes.test(error.code ?? ""));
  // The server's own error quotes rows in its detail, and users' text must stay out of logs.
  const bare = Object.assign(new Error(error.message), { code: error.code });
  return outage ? unavailable(outage[1], bare) : bare;
}

/** The server rolled the transaction back to let another through, so it is safe to run again. */
export function lostRace(error: unknown): boolean {
  const code = error instanceof Error ? (error.cause as { code?: string } | undefined)?.code : undefined;
  return code === "40P01" || code === "40001";
}
