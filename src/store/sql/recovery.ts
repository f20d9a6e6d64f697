import type { Transaction } from "./database.js";
import { discardUnpublished } from "./add-messages.js";
import { eraseSubjectRows, removeSessionRows, removeTurnRows } from "./removal.js";
import { sweepShelf } from "./sweep.js";
import type { Recovery } from "./tables.js";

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
      return eraseSubjectRows(tx, { app: recovery.app, subject: recovery.subject });
  }
}
