import { GATEWAY_WRITES } from "../gateway/index.js";
import { SEARCH_WRITES } from "../search/index.js";
import { USAGE_WRITES } from "../usage/index.js";
import { putCalibration } from "./calibrations.js";
import { finishTurn, stepTurn } from "./continue-turn.js";
import type { Transaction, Write } from "./database.js";
import { putVersion, setLabel } from "./definitions.js";
import { expireClaims, expireRevisions, expireSession } from "./expiry.js";
import { completeJob, postponeJob, requestJob, takeJobs } from "./jobs.js";
import { addKey, revokeKey } from "./keys.js";
import { openTurn } from "./open-turn.js";
import { deleteSession, deleteTurn, deleteTurns, eraseSubject } from "./removal.js";
import { appendToSession, setTitle } from "./sessions.js";
import { changeEntry } from "./subjects.js";
import { putSummary } from "./summaries.js";

/** Every write, for the thread that is sent only a write's name. */
const WRITES: (readonly Write<never, unknown>[])[] = [
  [putVersion, setLabel, putCalibration, addKey, revokeKey],
  [appendToSession, setTitle, putSummary, changeEntry],
  [requestJob, takeJobs, postponeJob, completeJob],
  [openTurn, stepTurn, finishTurn],
  [deleteTurn, deleteTurns, deleteSession, eraseSubject],
  [expireClaims, expireSession, expireRevisions],
  GATEWAY_WRITES,
  SEARCH_WRITES,
  USAGE_WRITES,
];

const BY_NAME = new Map(WRITES.flat().map((write) => [write.name, write]));

export function runWrite(tx: Transaction, name: string, input: unknown): Promise<unknown> {
  const write = BY_NAME.get(name);
  if (!write) throw new Error(`The write ${name} is not listed in writes.ts.`);
  return write(tx, input as never);
}
