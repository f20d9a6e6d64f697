import type { Transaction } from "./database.js";

/** The keys of the names that a session or a turn belongs to. */
export interface Owners {
  readonly app: string;
  readonly subject: string | null;
  readonly session: string | null;
}

/** Keeps the subject from being erased, and the session from being changed (`shared`) or used (`exclusive`). */
export function lockOwners(
  tx: Transaction,
  { app, subject, session }: Owners,
  mode: "shared" | "exclusive",
): void {
  if (subject !== null) tx.lock("shared", "subject", app, subject);
  if (session !== null) tx.lock(mode, "session", app, session);
}
