import type { Summary } from "../../core/summary.js";
import type { StoredSummary } from "../../store/store.js";
import type { Conversation } from "../../window/inputs.js";
import { bytesOfExchange, type Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";

/** What a process keeps of a stored session. None of it changes while the id, edits, length and revisions hold. */
export interface SessionCopy extends Conversation {
  readonly id: string;
  readonly edits: number;
  readonly summary?: Summary;
  /** An older summary that is still in effect. */
  readonly heldSummary?: Summary;
}

export function copyOf({ caches }: Runtime, owner: Owner): SessionCopy | undefined {
  return owner.session === undefined ? undefined : caches.of<SessionCopy>("session", owner).get("");
}

// Exchanges before those that a window could reach are kept for one with more room, up to this many.
const SPARE_EXCHANGES = 32;

/** Keeps a session for the next turn, from about `fromSeq` on. */
export function keepCopy(runtime: Runtime, owner: Owner, copy: SessionCopy, fromSeq: number): void {
  const { exchanges, summary, heldSummary } = copy;
  const kept = copyOf(runtime, owner);
  if (kept?.exchanges === exchanges && kept.summary === summary && kept.heldSummary === heldSummary) return;

  const start = exchanges.findLastIndex(({ firstSeq }) => firstSeq < fromSeq) - SPARE_EXCHANGES;
  const recent = start > 0 ? exchanges.slice(start) : exchanges;
  const summaries = (summary?.text.length ?? 0) + (heldSummary?.text.length ?? 0);
  const bytes = recent.reduce((sum, exchange) => sum + bytesOfExchange(exchange), 1000 + 2 * summaries);
  runtime.caches.of<SessionCopy>("session", owner).set("", { ...copy, exchanges: recent }, bytes);
}

/** A session's summary at a revision. It is read only where `copy` has neither. */
export async function summaryAt(
  { store }: Runtime,
  copy: Pick<SessionCopy, "id" | "summary" | "heldSummary">,
  revision = 0,
): Promise<Summary | undefined> {
  if (revision === 0) return undefined;
  const known = [copy.summary, copy.heldSummary].find((summary) => summary?.revision === revision);
  const stored = known ? undefined : await store.sessions.readSummary(copy.id, revision);
  return stored ? summaryOf(stored) : known;
}

export function summaryOf({ json, revision }: StoredSummary): Summary {
  const { text, throughSeq } = JSON.parse(json) as Summary;
  return { text, throughSeq, revision };
}
