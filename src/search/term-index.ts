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
const BYTES_OF_A_POSTING = 10;
// To halve the memory, a posting is one number: the text's, with the term's count in it as the fraction.
const COUNTS = 2 ** 20;
const COUNT_STEPS = 256;

/** Texts by their terms. It only grows: a search says which of the texts count. */
export class TermIndex {
  /** About the memory that it holds. */
  bytes = 0;
  private readonly postings = new Map<string, number[]>();
  private readonly lengths: number[] = [];

  get size(): number {
    return this.lengths.length;
  }

  /** Adds a text as its terms' counts, which may be weighted, and answers its number. The first is 0. */
  add(counts: Iterable<readonly [term: string, count: number]>): number {
    let length = 0;
    for (const [term, count] of counts) {
      this.post(term, Math.round(count * COUNT_STEPS) / COUNT_STEPS);
      length += count;
    }
    return this.lengths.push(length) - 1;
  }

  /** The same for a list of terms with their repeats. */
  addTerms(terms: readonly string[], length: number): number {
    for (const term of terms) if (term !== "") this.post(term, 1);
    return this.lengths.push(length) - 1;
  }

  private post(term: string, count: number): void {
    const text = this.lengths.length;
    const postings = this.postings.get(term);
    if (!postings) this.postings.set(term, [text + count / COUNTS]);
    else if ((postings.at(-1) as number) < text) postings.push(text + count / COUNTS);
    else return void ((postings[postings.length - 1] as number) += count / COUNTS);
    this.bytes += postings ? BYTES_OF_A_POSTING : BYTES_OF_A_TERM;
  }

  /** The numbers of the texts that hold a term. */
  holdersOf(term: string): number[] {
    return (this.postings.get(term) ?? []).map(Math.floor);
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
      for (const posting of postings) if (among[posting | 0]) holders++;
      if (holders === 0) continue;
      rarities.set(term, rarity(holders, total));
      const worth = weight * rarity(holders, total);
      for (const posting of postings) {
        const text = posting | 0;
        if (!among[text]) continue;
        const count = (posting - text) * COUNTS;
        const half = saturation * (1 - lengthEffect + perLength * (lengths[text] as number));
        (scores[text] as number) += worth * (floor + (count * (saturation + 1)) / (count + half));
      }
    }
    return { scores, rarities };
  }
}
