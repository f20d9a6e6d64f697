import { paced } from "../../base/pace.js";
import type { Summary } from "../../core/summary.js";
import type { NewMessage, StoredSummary, TurnHead } from "../../store/store.js";
import type { Conversation } from "../../window/inputs.js";
import { bytesOfExchange, type Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";
import { grownTo } from "./session-reader.js";

/** What a process keeps of a stored session. None of it changes while the id, edits, length and revisions hold. */
export interface SessionCopy extends Conversation {
  readonly id: string;
  readonly edits: number;
  readonly summary?: Summary;
  /** An older summary that is still in effect. */
  readonly heldSummary?: Summary;
  /** About the memory that it holds, once it is kept. */
  readonly bytes?: number;
}

const copies = ({ caches }: Runtime, owner: Owner) => caches.of<SessionCopy>("session", owner);

export function copyOf(runtime: Runtime, owner: Owner): SessionCopy | undefined {
  return owner.session === undefined ? undefined : copies(runtime, owner).get("");
}

// Exchanges before those that a window could reach are kept for one with more room: from this many to twice as many.
const SPARE_EXCHANGES = 16;

/** Keeps a session for the next turn, from about `fromSeq` on. */
export function keepCopy(runtime: Runtime, owner: Owner, copy: SessionCopy, fromSeq: number): void {
  const { exchanges, summary, heldSummary } = copy;
  const kept = copyOf(runtime, owner);
  const isKept =
    kept?.exchanges === exchanges && kept.summary === summary && kept.heldSummary === heldSummary;
  if (isKept && (exchanges[2 * SPARE_EXCHANGES]?.firstSeq ?? Infinity) >= fromSeq) return;

  const start = exchanges.findLastIndex(({ firstSeq }) => firstSeq < fromSeq) - SPARE_EXCHANGES;
  const recent = start > 0 ? exchanges.slice(start) : exchanges;
  const summaries = (summary?.text.length ?? 0) + (heldSummary?.text.length ?? 0);
  const bytes = recent.reduce((sum, exchange) => sum + bytesOfExchange(exchange), 1000 + 2 * summaries);
  copies(runtime, owner).set("", { ...copy, exchanges: recent, bytes }, bytes);
}

/** Adds what a finish has stored to a copy that ends just before it, so that the next turn reads no message. */
export async function appendToCopy(
  runtime: Runtime,
  turn: TurnHead,
  { edits = 0 }: { readonly edits?: number },
  added: readonly NewMessage[],
  lastSeq: number,
): Promise<void> {
  const copy = copyOf(runtime, turn);
  const length = lastSeq - added.length;
  if (!copy || copy.id !== turn.sessionId || copy.edits !== edits || copy.length !== length) return;
  const rows = added.map((message, at) => ({ seq: length + at + 1, ...message }));
  const grown = await paced(grownTo(copy, lastSeq, rows));
  if (copyOf(runtime, turn) !== copy) return;
  const { bytes: before = 0 } = copy;
  const bytes = grown.exchanges
    .slice(copy.exchanges.length)
    .reduce((sum, each) => sum + bytesOfExchange(each), before);
  copies(runtime, turn).set("", { ...copy, length: lastSeq, exchanges: grown.exchanges, bytes }, bytes);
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
