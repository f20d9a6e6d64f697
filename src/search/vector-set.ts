import type { Pausable } from "../base/pace.js";
import { NEARNESS_STEPS } from "./meaning.js";

/** A text's vectors, one for each of its passages, at a byte a number. Only their directions count. */
export function toBytes(vectors: readonly Float32Array[]): Uint8Array {
  const scaled = vectors.flatMap((vector) => {
    const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return Array.from(vector, (value) => Math.round((127 * value) / largest));
  });
  return Uint8Array.from(scaled);
}

// The signs of a vector's numbers tell roughly where it points, and compare thirty times quicker.
const COMPARED_IN_FULL = 500;
const SAMPLED = 64;
// Texts on unrelated topics come about this near by chance.
const BY_CHANCE = 0.2;
// Where all texts are nearer than this, they are all on the topic.
const MOST_UNRELATED = 0.8;

/** The vectors of texts, by each text's key. It only grows. */
export class VectorSet {
  /** The length of each vector. 0 until it has one. */
  dimensions = 0;
  /** The first row of each text. Its others follow. */
  private readonly firstRows = new Map<number, number>();
  private readonly keys: number[] = [];
  private readonly norms: number[] = [];
  private numbers = new Int8Array();
  private signs = new Int32Array();

  get bytes(): number {
    return this.numbers.byteLength + this.signs.byteLength + 60 * this.keys.length;
  }

  has(key: number): boolean {
    return this.firstRows.has(key);
  }

  /** A text that the model refused has no bytes. */
  add(key: number, dimensions: number, bytes: Uint8Array): void {
    if (this.has(key)) return;
    this.dimensions ||= dimensions;
    this.firstRows.set(key, this.keys.length);
    const words = Math.ceil(dimensions / 32);
    for (let from = 0; from < bytes.length; from += dimensions) {
      const row = this.keys.push(key) - 1;
      if (this.numbers.length === row * dimensions) {
        const [numbers, signs, rows] = [this.numbers, this.signs, Math.ceil(1.25 * row) + 16];
        (this.numbers = new Int8Array(rows * dimensions)).set(numbers);
        (this.signs = new Int32Array(rows * words)).set(signs);
      }
      const vector = new Int8Array(bytes.buffer, bytes.byteOffset + from, dimensions);
      this.numbers.set(vector, row * dimensions);
      this.signs.set(signsOf(vector), row * words);
      this.norms.push(normOf(vector));
    }
  }

  /**
   * The `most` of some texts that are nearest a query, by their places in `keys`, and whether all have vectors.
   * Models differ in how near they put unrelated texts, so nearness is measured from the lower quartile of them all.
   */
  *nearest(
    query: Float32Array,
    keys: readonly number[],
    most: number,
  ): Pausable<{ near: Map<number, number>; hasAll: boolean }> {
    const [rows, places]: [number[], number[]] = [[], []];
    let hasAll = true;
    for (let place = keys.length - 1; place >= 0; place--) {
      const key = keys[place] as number;
      const first = this.firstRows.get(key);
      if (first === undefined) hasAll = false;
      else for (let row = first; this.keys[row] === key; row++) places[rows.push(row) - 1] = place;
    }
    yield;
    const norm = normOf(query);
    const cosineOf = (at: number): number => this.dot(query, rows[at] as number) / norm || 0;
    // The zeros stand for other texts where there are few.
    const sample = [0, 0, 0, 0];
    for (let at = 0; at < rows.length; at += Math.ceil(rows.length / SAMPLED)) sample.push(cosineOf(at));
    const unrelated = Math.min(MOST_UNRELATED, sample.sort((a, b) => a - b)[sample.length >> 2] as number);

    const found: [place: number, steps: number][] = [];
    for (const at of this.likeliest(query, rows)) {
      const nearness = (cosineOf(at) - unrelated) / (1 - unrelated) - BY_CHANCE;
      const steps = Math.floor(nearness * NEARNESS_STEPS);
      if (steps > 0) found.push([places[at] as number, steps]);
    }
    const near = new Map<number, number>();
    for (const [place, steps] of found.sort((a, b) => b[1] - a[1]))
      if (near.size < most && !near.has(place)) near.set(place, steps / NEARNESS_STEPS);
    return { near, hasAll };
  }

  private dot(query: Float32Array, row: number): number {
    const { numbers, dimensions } = this;
    let sum = 0;
    for (let n = 0, at = row * dimensions; n < dimensions; n++, at++)
      sum += (query[n] as number) * (numbers[at] as number);
    return sum / (this.norms[row] as number);
  }

  /** The places in `rows` of those whose signs differ least from the query's. */
  private likeliest(query: Float32Array, rows: readonly number[]): number[] {
    const [{ signs }, wanted] = [this, signsOf(query)];
    const distances = new Uint16Array(rows.length);
    const tally = new Uint32Array(query.length + 1);
    for (let at = 0; at < rows.length; at++) {
      let distance = 0;
      for (let n = 0, word = (rows[at] as number) * wanted.length; n < wanted.length; n++, word++)
        distance += onesIn((wanted[n] as number) ^ (signs[word] as number));
      distances[at] = distance;
      (tally[distance] as number)++;
    }
    let [bar, left] = [0, COMPARED_IN_FULL];
    for (; bar < tally.length && (tally[bar] as number) <= left; bar++) left -= tally[bar] as number;
    const chosen: number[] = [];
    for (let at = 0; at < rows.length; at++)
      if ((distances[at] as number) < bar || (distances[at] === bar && left-- > 0)) chosen.push(at);
    return chosen;
  }
}

function signsOf(vector: Int8Array | Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  for (let n = 0; n < vector.length; n++)
    if ((vector[n] as number) > 0) (signs[n >> 5] as number) |= 1 << (n & 31);
  return signs;
}

function normOf(vector: Int8Array | Float32Array): number {
  let sum = 0;
  for (let n = 0; n < vector.length; n++) sum += (vector[n] as number) ** 2;
  return Math.sqrt(sum);
}

function onesIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
