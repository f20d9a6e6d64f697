import type { Pausable } from "../base/pace.js";
import { fuse } from "./meaning.js";
import { RESULT } from "./message-entry.js";
import type { MessageIndex } from "./message-index.js";
import type { MessageQuery } from "./message-query.js";
import type { Period } from "./periods.js";
import { rarity } from "./term-index.js";

/** Scores by the number of each message. */
export interface Ranking {
  /** What was said, by its own words and date. */
  readonly matches: Float64Array;
  /** What was said, with the shares of its neighbours. */
  readonly said: Float64Array;
  /** Tool results as they are stored. These only tell which to look at: a view may hide what matched. */
  readonly results: Float64Array;
  /** What each term of the query is worth. */
  readonly worths: ReadonlyMap<string, number>;
}

// An answer seldom repeats the words of its question, so a message passes a share of its score along its session.
const NEXT_SHARE = 0.5;
const SHARE_KEPT = 0.5;
const NAMED_SPEAKER = 2;

const WEEK = 7 * 86_400_000;

export function* rankMessages(
  index: MessageIndex,
  within: Uint8Array,
  query: MessageQuery,
): Pausable<Ranking> {
  // What people said is scored apart from results, so nothing that a view hides has any effect on it.
  const spoken = new Uint8Array(within.length);
  let [total, hasResults] = [0, false];
  for (let message = 0; message < within.length; message++) {
    if (!within[message]) continue;
    if (index.says(message)) total += spoken[message] = 1;
    else hasResults = true;
  }
  const { scores: matches, rarities } = index.terms.match(query.terms, spoken);
  if (query.meaning) fuse(matches, index.keys, query.meaning, rarity(1, total), spoken);
  yield;
  if (query.periods.length > 0) favourPeriods(matches, index, spoken, query.periods);
  const said = shared(matches, index, spoken);
  for (const [name, messages] of index.speakers) {
    if (!name.split(" ").some((term) => query.terms.has(term))) continue;
    for (const message of messages) if (spoken[message]) (said[message] as number) *= NAMED_SPEAKER;
  }
  yield;

  const ofAll = hasResults ? index.terms.match(query.terms, within) : undefined;
  const results = ofAll?.scores ?? new Float64Array();
  for (let message = 0; message < results.length; message++)
    if (index.kinds[message] !== RESULT) results[message] = 0;
  const worths = new Map<string, number>();
  for (const [term, weight] of query.terms) {
    const worth = Math.min(rarities.get(term) ?? Infinity, ofAll?.rarities.get(term) ?? Infinity);
    if (worth < Infinity) worths.set(term, weight * worth);
  }
  return { matches, said, results, worths };
}

/** Being in a period is a match like a word's, and doubles the rest. */
function favourPeriods(
  scores: Float64Array,
  { times }: MessageIndex,
  among: Uint8Array,
  periods: readonly Period[],
) {
  const nearness = new Float64Array(among.length);
  let [total, inside] = [0, 0];
  for (let message = 0; message < among.length; message++) {
    if (!among[message]) continue;
    nearness[message] = nearnessOf(times[message] as number, periods);
    total++;
    if ((nearness[message] as number) >= 0.5) inside++;
  }
  const worth = rarity(inside, total);
  for (let message = 0; message < among.length; message++) {
    const near = nearness[message] as number;
    scores[message] = ((scores[message] as number) + (near >= 0.5 ? near * worth : 0)) * (1 + near);
  }
}

/** A period's weight for a time in it. People tell of a thing afterwards, so the next week has a part of that. */
export function nearnessOf(time: number, periods: readonly Period[]): number {
  let nearness = 0;
  for (const { from, to, weight } of periods) {
    if (time >= from && time < to + WEEK) nearness = Math.max(nearness, time < to ? weight : 0.4 * weight);
  }
  return nearness;
}

function shared(scores: Float64Array, { previous }: MessageIndex, among: Uint8Array): Float64Array {
  const fromEarlier = new Float64Array(scores.length);
  const sums = new Float64Array(scores.length);
  const passedOn = (own: number, received: number): number => {
    const share = NEXT_SHARE * own + SHARE_KEPT * received;
    return share < LEAST_SHARE ? 0 : share;
  };
  for (let message = 0; message < scores.length; message++) {
    const before = previous[message] as number;
    if (among[message] && before >= 0)
      fromEarlier[message] = passedOn(scores[before] as number, fromEarlier[before] as number);
  }
  for (let message = scores.length - 1; message >= 0; message--) {
    if (!among[message]) continue;
    const [before, own, fromLater] = [
      previous[message] as number,
      scores[message] as number,
      sums[message] as number,
    ];
    if (before >= 0 && among[before]) sums[before] = passedOn(own, fromLater);
    sums[message] = own + fromLater + (fromEarlier[message] as number);
  }
  return sums;
}

const LEAST_SHARE = 0.2;

/** The numbers of the items whose value is above 0, the highest first and then the latest. It clears their values. */
export function* bestFirst(values: Float64Array): Generator<number, void> {
  const byValue = (a: number, b: number): number => (values[b] as number) - (values[a] as number) || b - a;
  // Few are ever asked for, so they are picked in batches, without sorting the rest.
  for (let wanted = 128; ; wanted *= 4) {
    let [best, bar] = [[] as number[], 0];
    for (let item = values.length - 1; item >= 0; item--) {
      if ((values[item] as number) <= bar || best.push(item) < 2 * wanted) continue;
      best = best.sort(byValue).slice(0, wanted);
      bar = values[best.at(-1) as number] as number;
    }
    for (const item of best.sort(byValue).slice(0, wanted)) {
      values[item] = 0;
      yield item;
    }
    if (best.length < wanted) return;
  }
}
