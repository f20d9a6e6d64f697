import type { Page } from "../../../schemas/common.js";
import type {
  Session,
  SessionChange,
  SessionItem,
  SessionParams,
  SessionQuery,
} from "../../../schemas/session.js";
import { notFound } from "../../core/not-found.js";
import type { ListedSession } from "../../store/store.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import type { Runtime } from "../runtime.js";
import { pageMatching } from "./matching.js";
import { findSession, readSessionSummary } from "./reading.js";
import { titleOf } from "./title.js";

/** The latest activity first. */
export async function listSessions(
  runtime: Runtime,
  app: string,
  query: SessionQuery,
  call?: Call,
): Promise<Page<SessionItem>> {
  await requireApp(runtime, app, call);
  const page = await pageMatching(
    (wanted) => runtime.store.sessions.list(app, query.subject, wanted),
    readPage(query, "sessions"),
    query.q,
    (session) => [session.name, session.subject, titleOf(session)],
  );
  return toPage(page, toItem, "sessions");
}

export async function readSession(runtime: Runtime, name: SessionParams, call?: Call): Promise<Session> {
  const session = await findSession(runtime, name, call);
  return { app: name.app, ...toItem(session), summary: await readSessionSummary(runtime, session) };
}

export async function changeSession(
  runtime: Runtime,
  name: SessionParams,
  { title }: SessionChange,
  call?: Call,
): Promise<Session> {
  const { id } = await findSession(runtime, name, call);
  if (!(await runtime.store.sessions.setTitle(id, title))) throw notFound("session", name.session);
  return readSession(runtime, name, call);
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

function toItem(session: ListedSession): SessionItem {
  const { name, subject, length, activeAt } = session;
  return {
    session: name,
    subject,
    title: titleOf(session),
    lastSeq: length,
    updatedAt: new Date(activeAt).toISOString(),
  };
}
