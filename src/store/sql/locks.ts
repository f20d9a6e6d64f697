import { select } from "./by-columns.js";
import { rowOf, type Transaction } from "./database.js";
import type { SessionRow, TurnKeys } from "./tables.js";

/** Keeps the subject from being erased, and the session from being changed (`shared`) or used (`exclusive`). */
export function lockOwners(
  tx: Transaction,
  { app, subject, session }: Pick<TurnKeys, "app" | "subject" | "session">,
  mode: "shared" | "exclusive",
): void {
  if (subject !== null) tx.lock("shared", "subject", app, subject);
  if (session !== null) tx.lock(mode, "session", app, session);
}

/** Takes the session's locks, and gives it as it then stands. */
export async function lockSession(tx: Transaction, id: string): Promise<SessionRow | undefined> {
  const session = await rowOf(tx, select("sessions", { id }));
  if (!session) return undefined;
  lockOwners(tx, session, "exclusive");
  return rowOf(tx, select("sessions", { id }));
}
