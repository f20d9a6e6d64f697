import { crc32 } from "node:zlib";

/**
 * How near in meaning some texts are to one query, from 0 to 1, by their keys. It is all that a ranking takes
 * from vectors, so a turn records it and its replay needs none.
 */
export type Meaning = ReadonlyMap<number, number>;

export const NO_MEANING: Meaning = new Map();
export const NEARNESS_STEPS = 255;

/** Where two texts of one subject share a key, about one pair in 65,000 texts, one ranks by the other's meaning. */
export function keyOf(text: string): number {
  return crc32(text) >> 1;
}

/**
 * Adds meaning to the scores that words gave. A text that means just what the query does gains twice the
 * best of those scores, or of `least`, so neither signal drowns the other however long the query is.
 */
export function fuse(
  scores: Float64Array,
  keys: readonly number[],
  meaning: Meaning,
  least: number,
  among?: Uint8Array,
): void {
  if (meaning.size === 0) return;
  let best = least;
  for (const score of scores) if (score > best) best = score;
  for (let at = 0; at < scores.length; at++) {
    if (among && !among[at]) continue;
    (scores[at] as number) += 2 * best * (meaning.get(keys[at] as number) ?? 0);
  }
}

const BYTES_OF_AN_ITEM = 5;

/** This is part of the stored format. */
export function writeMeaning(meaning: Meaning): string {
  const bytes = Buffer.alloc(BYTES_OF_AN_ITEM * meaning.size);
  let at = 0;
  for (const [key, nearness] of meaning)
    at = bytes.writeUInt8(Math.round(nearness * NEARNESS_STEPS), bytes.writeInt32BE(key, at));
  return bytes.toString("base64");
}

export function readMeaning(text: string): Meaning {
  const bytes = Buffer.from(text, "base64");
  const meaning = new Map<number, number>();
  for (let at = 0; at < bytes.length; at += BYTES_OF_AN_ITEM)
    meaning.set(bytes.readInt32BE(at), bytes.readUInt8(at + 4) / NEARNESS_STEPS);
  return meaning;
}
