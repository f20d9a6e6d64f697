import { localTime } from "../core/time.js";
import type { Meaning } from "./meaning.js";
import { type Period, periodsIn } from "./periods.js";
import { askedIn, queryTermsOf, termsOf, wordsOf } from "./terms.js";

/** What a search of messages looks for. */
export interface MessageQuery {
  /** Each with its weight. */
  readonly terms: ReadonlyMap<string, number>;
  readonly periods: readonly Period[];
  readonly meaning?: Meaning;
}

export interface Asking {
  readonly text: string;
  readonly now: number;
  readonly timeZone?: string;
}

export function queryOf({ text, now, timeZone }: Asking): MessageQuery {
  const { periods, rest } = periodsIn(askedIn(text), localTime(now, timeZone));
  const instant = (local: number): number => 2 * local - localTime(local, timeZone);
  return {
    terms: new Map(queryTermsOf(rest).map((term) => [term, 1])),
    periods: periods.map(({ from, to, weight }) => ({ from: instant(from), to: instant(to), weight })),
  };
}

const POINTS_BACK =
  /^\W*(and|but|also|so|then|(what|how) about)\b|\b(it|its|that|this|they|them|their|those|these|he|him|his|she|her|ones?|other|same|else|more|again|former|latter)\b/i;
const SAYS_NOTHING = new Set(
  termsOf(
    "also then he him his she her those these one other same else more again former latter first second " +
      "third fourth fifth last next previous both all each tell go ok okay yes no not sure explain continue",
  ),
);
const FEW = 4;

/**
 * Whether a brief needs the exchange before it to be understood: it has no topic, or it is short and points back.
 * A fragment in any language does too, unless none of it has ever been said.
 */
export function followsUp(
  brief: string,
  { terms, periods }: MessageQuery,
  isKnown: (term: string) => boolean,
): boolean {
  const topic = [...terms.keys()].filter((term) => !SAYS_NOTHING.has(term));
  if (topic.length > FEW || periods.length > 0) return false;
  const asked = askedIn(brief);
  return (
    topic.length === 0 || POINTS_BACK.test(asked) || (wordsOf(asked).length < FEW && topic.some(isKnown))
  );
}

const TERMS_OF_A_CONTEXT = 40;

/** The query with the terms of what was said before it, for less than its own. */
export function inContext(
  { terms, periods, meaning }: MessageQuery,
  saidBefore: readonly string[],
): MessageQuery {
  const weights = new Map<string, number>();
  for (const text of saidBefore) {
    const own = [...new Set(queryTermsOf(askedIn(text)))].slice(0, TERMS_OF_A_CONTEXT);
    // A long answer must not drown the question.
    for (const term of own)
      weights.set(term, (weights.get(term) ?? 0) + Math.min(0.4, 1 / Math.sqrt(own.length)));
  }
  for (const term of terms.keys()) weights.set(term, SAYS_NOTHING.has(term) ? 0.2 : 1);
  const hasTopic = [...terms.keys()].some((term) => !SAYS_NOTHING.has(term));
  return { terms: weights, periods, meaning: hasTopic ? meaning : undefined };
}
