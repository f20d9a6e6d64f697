import type { MessageIndex } from "./message-index.js";
import { bestFirst } from "./rank-messages.js";

export interface Candidate {
  readonly message: number;
  /** Its `seq` in the conversation that asks, where a window may hold it. Otherwise 0. */
  readonly seqHere: number;
}

export interface Room {
  readonly size: number;
  costOf(message: number): number;
  /** By the print of each text that a window may hold. */
  readonly seqsHere?: ReadonlyMap<number, number>;
}

const MOST_CANDIDATES = 2000;

/**
 * The best messages, enough to fill a room wherever the window's history turns out to start. A message that is
 * out of the window competes only with those before it, since those after it may all be in.
 */
export function shortlist(
  index: MessageIndex,
  values: Float64Array,
  { size, costOf, seqsHere }: Room,
): Candidate[] {
  const chosen: Candidate[] = [];
  const seen = new Set<string>();
  const here: { seqHere: number; cost: number }[] = [];
  let elsewhere = 0;
  for (const message of bestFirst(values)) {
    const print = index.prints[message] as number;
    const seqHere = seqsHere?.get(print) ?? 0;
    let taken = elsewhere;
    if (seqHere > 0) for (const rival of here) if (rival.seqHere <= seqHere) taken += rival.cost;
    if (taken >= size) continue;
    // A fork's copy has the text, time and seq of its original.
    const identity = `${print} ${index.times[message]} ${index.placeOf(message).seq}`;
    if (seen.has(identity)) continue;
    seen.add(identity);
    chosen.push({ message, seqHere });
    if (chosen.length === MOST_CANDIDATES) break;
    if (seqHere > 0) here.push({ seqHere, cost: costOf(message) });
    else if ((elsewhere += costOf(message)) >= size) break;
  }
  return chosen;
}
