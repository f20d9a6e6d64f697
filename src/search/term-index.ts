/** BM25's constants. `floor` is what any match is worth, however long the text. */
export interface Bm25 {
  readonly saturation: number;
  readonly lengthEffect: number;
  readonly floor: number;
}

export const BM25: Bm25 = { saturation: 1.2, lengthEffect: 0.7, floor: 0.5 };

/** What a term is worth that so many texts hold, of a total. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** By the number of each text. */
export interface Matches {
  readonly scores: Float64Array;
  /** Of each term of the query. */
  readonly rarities: ReadonlyMap<string, number>;
}

const BYTES_OF_A_TERM = 140;
const BYTES_OF_A_POSTING = 20;

/** Texts by their terms. It only grows: a search says which of the texts count. */
export class TermIndex {
  /** About the memory that it holds. */
  bytes = 0;
  /** For each term, a text's number and then the term's count in it, for each text that holds it. */
  private readonly postings = new Map<string, number[]>();
  private readonly lengths: number[] = [];

  get size(): number {
    return this.lengths.length;
  }

  /** Adds a text as its terms' counts, which may be weighted, and answers its number. The first is 0. */
  add(counts: Iterable<readonly [term: string, count: number]>, length?: number): number {
    const text = this.lengths.length;
    let total = 0;
    for (const [term, count] of counts) {
      const postings = this.postings.get(term);
      if (postings) postings.push(text, count);
      else this.postings.set(term, [text, count]);
      this.bytes += postings ? BYTES_OF_A_POSTING : BYTES_OF_A_TERM;
      total += count;
    }
    this.lengths.push(length ?? total);
    return text;
  }

  /** The numbers of the texts that hold a term. */
  holdersOf(term: string): number[] {
    return (this.postings.get(term) ?? []).filter((_, place) => place % 2 === 0);
  }

  /**
   * Scores the texts that are marked in `among` against weighted terms. The others have no effect on the
   * result, so it does not depend on what else the index holds.
   */
  match(
    query: Iterable<readonly [term: string, weight: number]>,
    among: Uint8Array = new Uint8Array(this.size).fill(1),
    { saturation, lengthEffect, floor }: Bm25 = BM25,
  ): Matches {
    const { lengths } = this;
    let [total, totalLength] = [0, 0];
    for (let text = 0; text < among.length; text++) {
      if (!among[text]) continue;
      total++;
      totalLength += lengths[text] as number;
    }

    const scores = new Float64Array(among.length);
    const rarities = new Map<string, number>();
    const perLength = (lengthEffect * total) / (totalLength || 1);
    for (const [term, weight] of query) {
      const postings = this.postings.get(term) ?? [];
      let holders = 0;
      for (let at = 0; at < postings.length; at += 2) if (among[postings[at] as number]) holders++;
      if (holders === 0) continue;
      rarities.set(term, rarity(holders, total));
      const worth = weight * rarity(holders, total);
      for (let at = 0; at < postings.length; at += 2) {
        const text = postings[at] as number;
        if (!among[text]) continue;
        const count = postings[at + 1] as number;
        const half = saturation * (1 - lengthEffect + perLength * (lengths[text] as number));
        (scores[text] as number) += worth * (floor + (count * (saturation + 1)) / (count + half));
      }
    }
    return { scores, rarities };
  }
}
