import type { TurnRequest } from "../../../schemas/turn.js";
import type { Cut, Trace } from "../records/window-record.js";
import type { Runtime } from "../runtime.js";
import { holdsHistory } from "../sources/held-conversation.js";
import { readSummary, type SessionView } from "../sources/sources.js";
import { anchorOf, type Opening } from "../window/opening.js";
import type { Plan } from "../window/plan.js";
import type { Conversation } from "../window/write-past.js";

/** Where the session's last window began, if both are in the cache layout and of the same conversation. */
export function usableCut(
  plan: Plan,
  previous: Trace | undefined,
  conversation: Conversation,
  isHeld: boolean,
): Cut | undefined {
  if (plan.target.layout !== "cache" || previous?.target.layout !== "cache") return undefined;
  const { cut } = previous;
  if (cut.fromSeq > conversation.length + 1) return undefined;
  if (!isHeld || cut.anchor === undefined) return cut;
  const first = conversation.exchanges.find(({ firstSeq }) => firstSeq === cut.fromSeq);
  return first && anchorOf(first) === cut.anchor ? cut : undefined;
}

/** A stored summary waits for an eviction. One in the request is the caller's to time, and takes effect at once. */
export async function cutPointOf(
  runtime: Runtime,
  { fromSeq, summaryRevision }: Cut,
  request: TurnRequest,
  session: Omit<SessionView, "tail"> | undefined,
): Promise<Opening["cutPoint"]> {
  if (request.summary || holdsHistory(request) || !session || summaryRevision === undefined) {
    return { fromSeq, summary: request.summary };
  }
  const known = [session.summary, session.heldSummary].find(
    (summary) => summary?.revision === summaryRevision,
  );
  return { fromSeq, summary: known ?? (await readSummary(runtime, session.id, summaryRevision)) };
}
