import { type Pausable, runWhole } from "../base/pace.js";
import type { MemoryEntry } from "../core/memory.js";
import { fuse, keyOf, type Meaning, NO_MEANING } from "./meaning.js";
import { rarity, TermIndex } from "./term-index.js";
import { askedIn, stemOf, tally, wordsOf } from "./terms.js";

const CHARS_INDEXED = 8000;

const keys = new WeakMap<MemoryEntry, number>();

export function keyOfEntry(entry: MemoryEntry): number {
  if (!keys.has(entry)) keys.set(entry, keyOf(entry.line.text));
  return keys.get(entry) as number;
}

interface Indexed {
  readonly index: TermIndex;
  readonly numbers: WeakMap<MemoryEntry, number>;
}

/**
 * Ranks memory entries against a brief. Windows depend on its order, so it keeps three ways of its own: terms are
 * whole words, an entry's length is its number of different words, and a score grows with the terms that match.
 */
export class Relevance {
  private readonly indexed: Indexed;
  /** Of the entries that are indexed so far. */
  private readonly numbers: number[] = [];

  /** It goes on with the index of an `earlier` list, until most of that is of entries that are gone. */
  constructor(
    readonly entries: readonly MemoryEntry[],
    earlier?: Relevance,
  ) {
    const isOfUse = earlier && earlier.indexed.index.size <= 2 * entries.length;
    this.indexed = isOfUse ? earlier.indexed : { index: new TermIndex(), numbers: new WeakMap() };
  }

  /** Indexes the entries that are new. Otherwise the first search does. */
  *prepare(): Pausable<void> {
    const { index, numbers } = this.indexed;
    for (let entry; (entry = this.entries[this.numbers.length]);) {
      const known = numbers.get(entry);
      if (known !== undefined) {
        this.numbers.push(known);
        continue;
      }
      const words = wordsOf(entry.line.text.slice(0, CHARS_INDEXED));
      numbers.set(entry, index.addTerms(words.map(stemOf), new Set(words).size));
      yield;
    }
  }

  /** For each entry. */
  scores(brief: string, meaning: Meaning = NO_MEANING): Float64Array {
    runWhole(this.prepare());
    const { index } = this.indexed;
    const among = new Uint8Array(index.size);
    for (const number of this.numbers) among[number] = 1;
    const terms = tally([...new Set(wordsOf(askedIn(brief)))].map(stemOf).filter(Boolean));
    const { scores } = index.match(terms, among);
    const matched = new Uint16Array(index.size);
    for (const term of terms.keys())
      for (const holder of index.holdersOf(term)) (matched[holder] as number)++;
    const byWords = Float64Array.from(
      this.numbers,
      (number) => (scores[number] as number) * (matched[number] as number),
    );
    if (meaning.size > 0) fuse(byWords, this.entries.map(keyOfEntry), meaning, rarity(1, byWords.length));
    return byWords;
  }
}
