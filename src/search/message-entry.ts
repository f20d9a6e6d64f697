// An entry is part of the stored format: what the index keeps of one message.
import type { Pausable } from "../base/pace.js";
import type { Message } from "../core/message.js";
import { keyOf } from "./meaning.js";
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
  /** Parted by spaces, with repeats. */
  terms: string,
];

const SHORT_CHARS = 2000;
const MOST_TERMS = 100_000;
// BM25 gives next to nothing for more.
const MOST_REPEATS = 6;
const CHARS_AT_ONCE = 16_000;
const CHARS_OF_A_NAME = 100;

/** Tells one text from another. */
export function printOf({ content }: Message): number {
  return keyOf(content);
}

/** The JSON of a message's entry. */
export function* entryOf(message: Message, tokens: number): Pausable<string> {
  const { role, content, name, toolCalls } = message;
  const terms = content.length < SHORT_CHARS ? termsOf(content).join(" ") : yield* termsOfLong(content);
  const kind = role === "tool" ? RESULT : toolCalls?.length ? CALLING : SAID;
  const speaker = name && kind !== RESULT ? termsOf(name.slice(0, CHARS_OF_A_NAME)).join(" ") : "";
  const entry: MessageEntry = [kind, tokens, printOf(message), speaker, terms];
  return JSON.stringify(entry);
}

function* termsOfLong(text: string): Pausable<string> {
  const counts = new Map<string, number>();
  for (let from = 0, to; from < text.length && counts.size < MOST_TERMS; from = to) {
    to = from + CHARS_AT_ONCE;
    to += text.slice(to, to + 200).search(/[^\p{L}\p{N}\p{M}\p{Surrogate}]/u) + 1;
    const terms = termsOf(text.slice(from, to));
    // So that a log's ids leave room for the words at its end.
    tally(counts.size < MOST_TERMS / 2 ? terms : terms.filter((term) => !/\d/.test(term)), counts);
    yield;
  }
  return Array.from(counts, ([term, count]) => ` ${term}`.repeat(Math.min(count, MOST_REPEATS))).join("");
}
