// An entry is part of the stored format: what the index keeps of one message.
import { crc32 } from "node:zlib";
import type { Pausable } from "../base/pace.js";
import type { Message } from "../core/message.js";
import { tally, termsOf } from "./terms.js";

export const SAID = 0;
/** An assistant's message that calls tools. It may say something too. */
export const CALLING = 1;
export const RESULT = 2;

export type MessageEntry = readonly [
  kind: typeof SAID | typeof CALLING | typeof RESULT,
  tokens: number,
  print: number,
  speaker: string,
  /** Parted by spaces. A term's repeats follow it. */
  terms: string,
];

const MOST_TERMS = 100_000;
// BM25 gives next to nothing for more.
const MOST_REPEATS = 6;
const CHARS_AT_ONCE = 16_000;
const CHARS_OF_A_NAME = 100;

/** Tells one text from another. */
export function printOf({ content }: Message): number {
  return crc32(content) >> 1;
}

/** The JSON of a message's entry. */
export function* entryOf(message: Message, tokens: number): Pausable<string> {
  const { role, content, name = "", toolCalls } = message;
  const counts = new Map<string, number>();
  for (let from = 0, to; from < content.length && counts.size < MOST_TERMS; from = to) {
    if (from > 0) yield;
    to = from + CHARS_AT_ONCE;
    to += content.slice(to, to + 200).search(/[^\p{L}\p{N}\p{M}\p{Surrogate}]/u) + 1;
    tally(termsOf(content.slice(from, to)), counts);
  }
  let terms = "";
  for (const [term, count] of counts) terms += ` ${term}`.repeat(Math.min(count, MOST_REPEATS));

  const kind = role === "tool" ? RESULT : toolCalls?.length ? CALLING : SAID;
  const speaker = kind === RESULT ? "" : termsOf(name.slice(0, CHARS_OF_A_NAME)).join(" ");
  const entry: MessageEntry = [kind, tokens, printOf(message), speaker, terms.slice(1)];
  return JSON.stringify(entry);
}

export function countsIn(terms: string): [term: string, count: number][] {
  const counts: [string, number][] = [];
  for (const term of terms === "" ? [] : terms.split(" ")) {
    const last = counts.at(-1);
    if (last?.[0] === term) last[1]++;
    else counts.push([term, 1]);
  }
  return counts;
}
