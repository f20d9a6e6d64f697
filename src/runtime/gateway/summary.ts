import { parseExact, stringifyExact } from "../../base/json.js";
import { letOthersRun } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { Summary } from "../../core/summary.js";
import type { Runtime } from "../runtime.js";
import type { TurnFields } from "./request.js";

const MESSAGES_A_READ = 500;

/** The session's summary, where the client's history starts with the very messages that it covers. */
export async function coveringSummary(
  { store: { sessions } }: Runtime,
  { app, session: name, subject }: TurnFields,
  history: readonly Message[],
): Promise<Summary | undefined> {
  const session = name === undefined || history.length === 0 ? undefined : await sessions.read(app, name);
  if (!session?.summaryRevision || session.subject !== subject) return undefined;
  const stored = await sessions.readSummary(session.id, session.summaryRevision);
  if (!stored) return undefined;
  const { text, throughSeq } = parseExact(stored.json) as Summary;
  if (throughSeq > history.length) return undefined;

  for (let seq = 0; seq < throughSeq; seq += MESSAGES_A_READ) {
    if (seq > 0) await letOthersRun();
    const sent = history.slice(seq, Math.min(seq + MESSAGES_A_READ, throughSeq));
    const kept = await sessions.listMessages(session.id, seq, sent.length);
    const covered = kept.map(({ json }) => parseExact(json) as Message);
    if (stringifyExact(covered.map(saidIn)) !== stringifyExact(sent.map(saidIn))) return undefined;
  }
  return { text, throughSeq };
}

/** Clients leave out a reply's reasoning when they send it back, and some make up its calls' ids. */
function saidIn({ role, content, toolCalls = [], attachments = [], isError = false }: Message): unknown {
  return [role, content, toolCalls.map((call) => [call.name, call.arguments]), attachments, isError];
}
