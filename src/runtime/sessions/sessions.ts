import type { Page } from "../../../schemas/common.js";
import type { Summary } from "../../../schemas/message.js";
import type {
  Appended,
  AppendRequest,
  MessageQuery,
  Session,
  SessionMessage,
  SessionParams,
} from "../../../schemas/session.js";
import { Defect, defectAt, figure } from "../../core/defect.js";
import { parseExact } from "../../base/json.js";
import { notFound } from "../../core/not-found.js";
import type { StoredMessage, StoredSession } from "../../store/store.js";
import { letOthersRun, paced } from "../../base/pace.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import { claimFor, firstResult } from "../idempotency.js";
import { readIncoming, toStoredMessages } from "./incoming.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { AGAIN, untilWritten } from "../until-written.js";

// A message can be megabytes long, so a count alone bounds neither a read nor a page.
const MESSAGES_A_READ = 25;
const CHARACTERS_A_PAGE = 8 * 1024 * 1024;

export async function readSession(runtime: Runtime, name: SessionParams, call?: Call): Promise<Session> {
  const session = await findSession(runtime, name, call);
  return {
    app: name.app,
    session: name.session,
    subject: session.subject,
    lastSeq: session.length,
    summary: await readSessionSummary(runtime, session),
  };
}

/** Oldest first. Messages may hold `RawJson`. */
export async function listMessages(
  runtime: Runtime,
  name: SessionParams,
  query: MessageQuery,
  call?: Call,
): Promise<Page<SessionMessage>> {
  const { limit, after } = readPage(query, "messages");
  const session = await findSession(runtime, name, call);
  const lastSeq = Math.min(session.length, query.throughSeq ?? Infinity);
  const afterSeq = Math.max(query.afterSeq ?? 0, Number.parseInt(after ?? "") || 0);
  const items: StoredMessage[] = [];
  let size = 0;
  for await (const message of readMessages(runtime, session, afterSeq, Math.min(lastSeq, afterSeq + limit))) {
    items.push(message);
    size += message.json.length;
    if (size > CHARACTERS_A_PAGE) break;
  }
  const last = items.at(-1);
  const next = last && last.seq < lastSeq ? String(last.seq) : undefined;
  return toPage({ items, next }, toSessionMessage, "messages");
}

/** Appends all of the messages or none, and creates the session if need be. */
export async function appendMessages(
  runtime: Runtime,
  { app, session }: SessionParams,
  request: AppendRequest,
  call?: Call,
): Promise<Appended> {
  const labels = await requireApp(runtime, app, call);
  if (!request.messages && !request.providerMessages) {
    throw defectAt(
      "request-invalid",
      "/messages",
      "Give the messages to append: messages or providerMessages.",
    );
  }
  // A provider may have been given these tools under other names.
  const live = labels.has("live") ? await runtime.versions.resolve(app) : undefined;
  const incoming = await paced(readIncoming(request, { toolNames: live?.definition.tools.keys() }));
  const claim = await claimFor(runtime, call, app, ["sessions", session, "messages"], request);

  const lastSeq = await untilWritten(async () => {
    const first = await firstResult(runtime, claim);
    if (first !== undefined) return Number(first);
    const outcome = await runtime.store.sessions.append({
      app,
      session,
      subject: request.subject,
      messages: await paced(toStoredMessages(incoming)),
      newId: runtime.newId(),
      now: runtime.now(),
      claim,
    });
    if (outcome === "not-owner") throw notTheOwner(session);
    return outcome === "claimed" ? AGAIN : outcome.lastSeq;
  });
  return { appended: incoming.length, lastSeq };
}

export async function readSummary(runtime: Runtime, name: SessionParams, call?: Call): Promise<Summary> {
  const summary = await readSessionSummary(runtime, await findSession(runtime, name, call));
  if (summary) return summary;
  throw new Defect("not-found", `The session ${JSON.stringify(name.session)} has no summary yet.`);
}

export async function putSummary(
  runtime: Runtime,
  name: SessionParams,
  { text, throughSeq }: Summary,
  call?: Call,
): Promise<Summary> {
  const session = await findSession(runtime, name, call);
  if (throughSeq > session.length) {
    throw defectAt(
      "request-invalid",
      "/throughSeq",
      `The session ends at seq ${figure(session.length)}, so a summary cannot reach ${figure(throughSeq)}. Give the seq of the last message that it covers.`,
    );
  }
  const summary = { text, throughSeq };
  const revision = await runtime.store.sessions.putSummary(
    session.id,
    JSON.stringify(summary),
    runtime.now(),
  );
  if (revision === undefined) throw notFound("session", name.session);
  return summary;
}

export async function deleteSession(
  runtime: Runtime,
  { app, session }: SessionParams,
  call?: Call,
): Promise<void> {
  await requireApp(runtime, app, call);
  if (!(await runtime.store.sessions.delete(app, session))) throw notFound("session", session);
  runtime.caches.forget({ app, session });
}

/** Ends early where the session is deleted meanwhile. */
export async function* readMessages(
  { store }: Runtime,
  session: StoredSession,
  afterSeq = 0,
  throughSeq = session.length,
): AsyncGenerator<StoredMessage> {
  for (let seq = afterSeq; seq < throughSeq; seq += MESSAGES_A_READ) {
    if (seq > afterSeq) await letOthersRun();
    const messages = await store.sessions.listMessages(
      session.id,
      seq,
      Math.min(MESSAGES_A_READ, throughSeq - seq),
    );
    if (messages.length === 0) return;
    yield* messages;
  }
}

export async function readSessionSummary(
  { store }: Runtime,
  { id, summaryRevision }: StoredSession,
): Promise<Summary | undefined> {
  const stored = summaryRevision > 0 ? await store.sessions.readSummary(id, summaryRevision) : undefined;
  return stored && (JSON.parse(stored.json) as Summary);
}

export function toSessionMessage({ seq, json }: StoredMessage): SessionMessage {
  return { seq, ...(parseExact(json) as Omit<SessionMessage, "seq">) };
}

// No nearest names here: they would be other people's.
async function findSession(runtime: Runtime, name: SessionParams, call?: Call): Promise<StoredSession> {
  await requireApp(runtime, name.app, call);
  const session = await runtime.store.sessions.read(name.app, name.session);
  if (!session) throw notFound("session", name.session);
  return session;
}

function notTheOwner(session: string): Defect {
  return defectAt(
    "conflict",
    "/subject",
    `The session ${JSON.stringify(session)} was started for another subject, or for none. Give the subject that it was started with, or use another session.`,
  );
}
