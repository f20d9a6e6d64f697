import type { Summary } from "../../../schemas/message.js";
import type { SessionParams } from "../../../schemas/session.js";
import type { SummaryChange } from "../../../schemas/summary.js";
import { Defect, defectAt, figure } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import type { StoredSession, SummaryBasis } from "../../store/store.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import type { Runtime } from "../runtime.js";
import { findSession, pastTheEnd, readSessionSummary } from "../sessions/reading.js";

export async function readSummary(runtime: Runtime, name: SessionParams, call?: Call): Promise<Summary> {
  const summary = await readSessionSummary(runtime, await findSession(runtime, name, call));
  if (summary) return summary;
  throw new Defect("not-found", `The session ${JSON.stringify(name.session)} has no summary yet.`);
}

export async function putSummary(
  runtime: Runtime,
  name: SessionParams,
  { text, throughSeq, basedOn }: SummaryChange,
  call?: Call,
): Promise<Summary> {
  await requireApp(runtime, name.app, call);
  const session = await runtime.store.sessions.read(name.app, name.session);
  if (!session) throw basedOn === undefined ? notFound("session", name.session) : basisChanged();
  const basis = basedOn === undefined ? { edits: session.edits, throughSeq } : readBasis(basedOn, session);
  if (!basis || (basis.throughSeq > session.length && basedOn !== undefined)) throw basisChanged();
  checkReach(session, throughSeq);

  const summary = { text, throughSeq };
  const covered = { ...basis, throughSeq: Math.max(basis.throughSeq, throughSeq) };
  const revision = await runtime.store.sessions.putSummary(
    session.id,
    JSON.stringify(summary),
    runtime.now(),
    covered,
  );
  if (revision === undefined) throw basisChanged();
  return summary;
}

export function checkReach({ length }: StoredSession, throughSeq: number): void {
  if (throughSeq <= length) return;
  const advice = `, so a summary cannot reach ${figure(throughSeq)}. Give the seq of the last message that it covers.`;
  throw pastTheEnd("/throughSeq", length, advice);
}

/** `basedOn`, for a summary of the session as it was read. It grants nothing, so it needs no signature. */
export function writeBasis({ id, summaryRevision, edits }: StoredSession, throughSeq: number): string {
  return `${id}.${summaryRevision}.${edits}.${throughSeq}`;
}

function readBasis(basedOn: string, session: StoredSession): SummaryBasis | undefined {
  const [, id, summaryRevision, edits, throughSeq] =
    /^([^.]+)\.(\d{1,15})\.(\d{1,15})\.(\d{1,15})$/.exec(basedOn) ?? [];
  if (id !== session.id) return undefined;
  return { summaryRevision: Number(summaryRevision), edits: Number(edits), throughSeq: Number(throughSeq) };
}

function basisChanged(): Defect {
  const message =
    "The summary, or a message that this one covers, has been changed or deleted meanwhile, and nothing was stored. Ask for a new summary request.";
  return defectAt("conflict", "/basedOn", message);
}
