import type { Transaction } from "./database.js";
import { discardUnpublished } from "./messages.js";
import { eraseSubjectRows, removeSessionRows, removeTurnRows, type SessionKeys } from "./removal.js";
import { sweepShelf, type Shelved } from "./sweep.js";

/**
 * What puts the store right after a write that paused and never went on. An addition is undone, and a removal
 * is completed. These are stored, so every later release must carry out each of them.
 */
export type Recovery =
  | { readonly do: "discard-messages"; readonly sessionId: string }
  | { readonly do: "discard-pieces"; readonly turn: Shelved }
  | { readonly do: "remove-turns"; readonly turns: readonly Shelved[] }
  | { readonly do: "remove-session"; readonly session: SessionKeys }
  | { readonly do: "erase-subject"; readonly app: string; readonly subject: string };

/** It runs under the locks of the write that was cut off, and may itself be cut off and run again. */
export async function recover(tx: Transaction, recovery: Recovery): Promise<void> {
  switch (recovery.do) {
    case "discard-messages":
      return discardUnpublished(tx, recovery.sessionId);
    case "discard-pieces":
      return sweepShelf(tx, recovery.turn);
    case "remove-turns":
      return void (await removeTurnRows(tx, recovery.turns));
    case "remove-session":
      return removeSessionRows(tx, recovery.session);
    case "erase-subject":
      return eraseSubjectRows(tx, recovery);
  }
}
