/** How a turn sees its stored session, and what its finish does to it. With `afterSeq`, that is an edit. */
import { paced } from "../../base/pace.js";
import { type Defect, defectAt, figure } from "../../core/defect.js";
import type { Message } from "../../core/message.js";
import type { Summary } from "../../core/summary.js";
import type { Snapshot } from "../../records/window-record.js";
import type { FinishWrite, StoredSession, TurnHead } from "../../store/store.js";
import type { HistoryStart } from "../../window/trace.js";
import type { Runtime } from "../runtime.js";
import { toStoredMessages } from "./incoming.js";
import { exchangeStart, pastTheEnd, readSessionSummary } from "./reading.js";
import { firstWordsIn } from "./title.js";

type SessionSeen = Pick<Snapshot, "length" | "edits" | "summaryRevision" | "fullLength">;

export function checkEditable(
  { afterSeq, session }: { afterSeq?: number; session?: string },
  isHeld: boolean,
): void {
  if (afterSeq === undefined || (session !== undefined && !isHeld)) return;
  const advice = isHeld ? "To edit a history that you hold, send a shorter one." : "Name the session.";
  throw defectAt("request-invalid", "/afterSeq", `afterSeq edits a stored session. ${advice}`);
}

export async function seeSession(
  runtime: Runtime,
  session: StoredSession | undefined,
  summary: Summary | undefined,
  afterSeq: number | undefined,
): Promise<SessionSeen> {
  const { length = 0, edits = 0 } = session ?? {};
  const whole = { length, edits: edits || undefined, summaryRevision: summary?.revision };
  if (afterSeq === undefined) return whole;
  if (afterSeq > length) throw pastTheEnd("/afterSeq", length, ". Give the seq of the last message to keep.");
  const start =
    session && afterSeq < length ? await exchangeStart(runtime, session, afterSeq + 1) : afterSeq + 1;
  if (start !== afterSeq + 1) {
    const message = `Seq ${figure(afterSeq)} does not end an exchange. To replace the one that it is in, give ${figure(start - 1)}.`;
    throw defectAt("request-invalid", "/afterSeq", message);
  }
  const summaryRevision = summary && summary.throughSeq <= afterSeq ? summary.revision : undefined;
  return { ...whole, length: afterSeq, summaryRevision, fullLength: length };
}

/** A start may hold on to an older summary, but not to one that an edit ends. */
export function startAfterEdits(
  start: HistoryStart | undefined,
  seen: SessionSeen,
): HistoryStart | undefined {
  if (start?.summaryRevision === undefined || start.summaryRevision === seen.summaryRevision) return start;
  return seen.summaryRevision === undefined || seen.fullLength !== undefined ? undefined : start;
}

type Addition = Pick<FinishWrite, "messages" | "firstWords" | "ifLength" | "ifEdits" | "edit">;

/** The part of a finish's write that puts its exchange in the session. */
export async function additionOf(
  runtime: Runtime,
  { app, session: name = "" }: TurnHead,
  seen: SessionSeen,
  exchange: readonly Message[],
  ifUnchanged = false,
): Promise<Addition> {
  const { length: afterSeq, fullLength = afterSeq, edits = 0 } = seen;
  const addition = {
    messages: await paced(toStoredMessages(exchange)),
    firstWords: firstWordsIn(exchange),
    ...((ifUnchanged || seen.fullLength !== undefined) && { ifLength: fullLength, ifEdits: edits }),
  };
  const session = fullLength > afterSeq ? await runtime.store.sessions.read(app, name) : undefined;
  if (!session) return addition;
  const keepsSummary = ((await readSessionSummary(runtime, session))?.throughSeq ?? 0) <= afterSeq;
  return { ...addition, edit: { afterSeq, summaryRevision: session.summaryRevision, keepsSummary } };
}

export function sessionChanged({ fullLength }: SessionSeen): Defect {
  const lead = "The session changed after this turn opened, and nothing was added.";
  return fullLength === undefined
    ? defectAt("conflict", "/ifUnchanged", `${lead} Open a new turn, or finish without ifUnchanged.`)
    : defectAt("conflict", "/afterSeq", `${lead} Read it, and open a new turn.`);
}
