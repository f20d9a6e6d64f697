import type { TurnRequest } from "../../../schemas/turn.js";
import type { Cut, Trace } from "../../records/window-record.js";
import type { Runtime } from "../runtime.js";
import { readSummary, type SessionView } from "../sources/sources.js";
import { anchorOf, type Opening, termsOf } from "../../window/opening.js";
import { holdsHistory, type Plan } from "../../window/plan.js";
import type { Conversation } from "../../window/write-past.js";

/** Where the session's last window began, if both are in the cache layout and under the same terms. */
export function usableCut(
  plan: Plan,
  previous: Trace | undefined,
  conversation: Conversation,
): Cut | undefined {
  if (plan.target.layout !== "cache" || previous?.cut.terms !== termsOf(plan)) return undefined;
  const { cut } = previous;
  if (cut.fromSeq > conversation.length + 1) return undefined;
  if (!plan.isHeld || cut.anchor === undefined) return cut;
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
