import { migrate } from "../migrations/migrate.js";
import { putCalibration } from "./calibrations.js";
import { finishTurn, stepTurn } from "./continue-turn.js";
import type { Transaction } from "./database.js";
import { putVersion, setLabel } from "./definitions.js";
import { expireClaims, expireRevisions, expireSession } from "./expiry.js";
import { addKey, revokeKey } from "./keys.js";
import { openTurn } from "./open-turn.js";
import { deleteSession, deleteTurn, deleteTurns, eraseSubject } from "./removal.js";
import { appendToSession, putSummary } from "./sessions.js";
import { changeEntry } from "./subjects.js";

/** Every write. Each takes and gives plain data, and one that answers with a refusal has changed nothing. */
const WRITES = {
  migrate,
  putVersion,
  setLabel,
  appendToSession,
  putSummary,
  deleteSession,
  changeEntry,
  eraseSubject,
  openTurn,
  stepTurn,
  finishTurn,
  deleteTurn,
  deleteTurns,
  expireClaims,
  expireSession,
  expireRevisions,
  putCalibration,
  addKey,
  revokeKey,
};

export type WriteName = keyof typeof WRITES;
export type WriteInput<Name extends WriteName> = Parameters<(typeof WRITES)[Name]>[1];
export type WriteOutput<Name extends WriteName> = Awaited<ReturnType<(typeof WRITES)[Name]>>;

export function runWrite(tx: Transaction, name: WriteName, input: unknown): Promise<unknown> {
  return WRITES[name](tx, input as never);
}
