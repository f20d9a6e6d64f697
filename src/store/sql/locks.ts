import { select } from "./by-columns.js";
import { rowOf, type Transaction } from "./database.js";
import type { SessionRow, TurnKeys } from "./tables.js";

/** Keeps the subject from being erased, and the shelf from being changed (`shared`) or used (`exclusive`). */
export function lockOwners(
  tx: Transaction,
  { app, subject, session, session_id }: Pick<TurnKeys, "app" | "subject" | "session"> & Partial<TurnKeys>,
  mode: "shared" | "exclusive",
): void {
  if (subject !== null) tx.lock("shared", "subject", app, subject);
  if (session !== null) tx.lock(mode, "session", app, session);
  else if (session_id) tx.lock(mode, "shelf", session_id);
}

/** Takes the session's locks, and gives it as it then stands. */
export async function lockSession(tx: Transaction, id: string): Promise<SessionRow | undefined> {
  const session = await rowOf(tx, select("sessions", { id }));
  if (!session) return undefined;
  lockOwners(tx, session, "exclusive");
  return rowOf(tx, select("sessions", { id }));
}
