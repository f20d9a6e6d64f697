import type { ForkRequest, Session, SessionParams } from "../../../schemas/session.js";
import { paced } from "../../base/pace.js";
import { Defect, defectAt, figure } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import type { StoredMessage, StoredSession } from "../../store/store.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import { claimFor, firstResult } from "../idempotency.js";
import { withEntries } from "../recall/index-old.js";
import type { Runtime } from "../runtime.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { findSession, pastTheEnd, readMessages, readSessionSummary } from "./reading.js";
import { readSession } from "./sessions.js";

/** A fork is held in memory as an import is, but needs no parsing. */
const BODIES_A_FORK = 4;

/** Starts a session with copies of another's messages, and its summary if that covers no more than those. */
export async function forkSession(
  runtime: Runtime,
  name: SessionParams,
  request: ForkRequest,
  call?: Call,
): Promise<Session> {
  const { app } = name;
  const { session } = request;
  await requireApp(runtime, app, call);
  const claim = await claimFor(runtime, call, app, ["sessions", name.session, "forks"], request);
  await untilWritten(async () => {
    if ((await firstResult(runtime, claim)) !== undefined) return undefined;
    const source = await findSession(runtime, name, call);
    const { throughSeq = source.length } = request;
    if (throughSeq > source.length)
      throw pastTheEnd("/throughSeq", source.length, ". Give that seq, or an earlier one.");
    const summary = await readSessionSummary(runtime, source);
    const messages = await copiesOf(runtime, source, throughSeq);
    if (messages.length < throughSeq) throw notFound("session", name.session);

    const outcome = await runtime.store.sessions.append({
      app,
      session,
      subject: source.subject,
      messages: await paced(withEntries(messages)),
      firstWords: throughSeq > 0 ? source.firstWords : undefined,
      fork: {
        sourceId: source.id,
        summary: summary && summary.throughSeq <= throughSeq ? JSON.stringify(summary) : undefined,
      },
      newId: runtime.newId(),
      now: runtime.now(),
      claim,
    });
    if (outcome !== "taken") return typeof outcome === "string" ? AGAIN : outcome;
    throw defectAt(
      "conflict",
      "/session",
      `There is already a session ${JSON.stringify(session)}. Give the fork a new name.`,
    );
  });
  return readSession(runtime, { app, session }, call);
}

async function copiesOf(
  runtime: Runtime,
  source: StoredSession,
  throughSeq: number,
): Promise<StoredMessage[]> {
  const most = BODIES_A_FORK * runtime.limits.bodyBytes;
  const messages: StoredMessage[] = [];
  let characters = 0;
  for await (const message of readMessages(runtime, source, 0, throughSeq)) {
    characters += message.json.length;
    if (characters > most) {
      const detail = `A fork holds at most ${figure(most)} characters, ${BODIES_A_FORK} times the limit bodyBytes. Give a throughSeq below ${figure(message.seq)}, or raise the limit.`;
      throw new Defect("too-large", detail, { limit: "bodyBytes" });
    }
    messages.push(message);
  }
  return messages;
}
