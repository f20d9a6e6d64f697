import type { Page } from "../../../schemas/common.js";
import type {
  Appended,
  AppendRequest,
  MessageQuery,
  SessionMessage,
  SessionParams,
} from "../../../schemas/session.js";
import { paced } from "../../base/pace.js";
import { type Defect, defectAt } from "../../core/defect.js";
import type { StoredMessage } from "../../store/store.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import { claimFor, firstResult } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { readIncoming, toStoredMessages } from "./incoming.js";
import { findSession, readMessages, toSessionMessage } from "./reading.js";
import { firstWordsIn } from "./title.js";

// A message can be megabytes long, so a count alone does not bound a page.
const CHARACTERS_A_PAGE = 8 * 1024 * 1024;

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
  const incoming = await paced(
    readIncoming(request, { toolNames: live?.definition.tools.keys(), keepTimes: true }),
  );
  const claim = await claimFor(runtime, call, app, ["sessions", session, "messages"], request);

  const lastSeq = await untilWritten(async () => {
    const first = await firstResult(runtime, claim);
    if (first !== undefined) return Number(first);
    const outcome = await runtime.store.sessions.append({
      app,
      session,
      subject: request.subject,
      messages: await paced(toStoredMessages(incoming)),
      firstWords: firstWordsIn(incoming),
      newId: runtime.newId(),
      now: runtime.now(),
      claim,
    });
    if (outcome === "not-owner") throw notTheOwner(session);
    return typeof outcome === "string" ? AGAIN : outcome.lastSeq;
  });
  return { appended: incoming.length, lastSeq };
}

function notTheOwner(session: string): Defect {
  return defectAt(
    "conflict",
    "/subject",
    `The session ${JSON.stringify(session)} was started for another subject, or for none. Give the subject that it was started with, or use another session.`,
  );
}
