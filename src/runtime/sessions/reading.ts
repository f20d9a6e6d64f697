import type { Summary } from "../../../schemas/message.js";
import type { SessionMessage, SessionParams } from "../../../schemas/session.js";
import { parseExact } from "../../base/json.js";
import { letOthersRun } from "../../base/pace.js";
import { type Defect, defectAt, figure } from "../../core/defect.js";
import type { Message } from "../../core/message.js";
import { notFound } from "../../core/not-found.js";
import type { ListedSession, StoredMessage, StoredSession } from "../../store/store.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import type { Runtime } from "../runtime.js";

// A message can be megabytes long, so a read takes few.
export const MESSAGES_A_READ = 25;

// No nearest names here: they would be other people's.
export async function findSession(
  runtime: Runtime,
  name: SessionParams,
  call?: Call,
): Promise<ListedSession> {
  await requireApp(runtime, name.app, call);
  const session = await runtime.store.sessions.read(name.app, name.session);
  if (!session) throw notFound("session", name.session);
  return session;
}

/** The messages as they stood when `session` was read. Ends early where it is deleted meanwhile. */
export async function* readMessages(
  { store }: Runtime,
  { id, length, edits }: StoredSession,
  afterSeq = 0,
  throughSeq = length,
): AsyncGenerator<StoredMessage> {
  for (let seq = afterSeq; seq < throughSeq; seq += MESSAGES_A_READ) {
    if (seq > afterSeq) await letOthersRun();
    const messages = await store.sessions.listMessages(
      id,
      seq,
      Math.min(MESSAGES_A_READ, throughSeq - seq),
      edits,
    );
    if (messages.length === 0) return;
    yield* messages;
  }
}

/** The `seq` of the first message of the exchange that holds this one. */
export async function exchangeStart(
  { store }: Runtime,
  { id, edits }: StoredSession,
  seq: number,
): Promise<number> {
  for (let through = seq, count = 1; through > 1; through -= count, count = MESSAGES_A_READ) {
    const after = Math.max(0, through - count);
    const start = (await store.sessions.listMessages(id, after, through - after, edits)).findLast(isFromUser);
    if (start) return start.seq;
  }
  return 1;
}

export function isFromUser({ json }: StoredMessage): boolean {
  return (parseExact(json) as Message).role === "user";
}

export async function readSessionSummary(
  { store }: Runtime,
  { id, summaryRevision }: StoredSession,
): Promise<Summary | undefined> {
  const stored = summaryRevision > 0 ? await store.sessions.readSummary(id, summaryRevision) : undefined;
  return stored && (JSON.parse(stored.json) as Summary);
}

export function toSessionMessage({ seq, json, createdAt, turnId }: StoredMessage): SessionMessage {
  return {
    seq,
    ...(parseExact(json) as Omit<SessionMessage, "seq">),
    ...(createdAt !== undefined && { createdAt: new Date(createdAt).toISOString() }),
    ...(turnId !== undefined && { turn: turnId }),
  };
}

export function pastTheEnd(path: string, length: number, advice: string): Defect {
  return defectAt("request-invalid", path, `The session ends at seq ${figure(length)}${advice}`);
}
