import { counterFor } from "../../src/tokens/counter.js";

const PRICE = { cached: 0.1, written: 1.25 };

/** Adds up a run's prompts. A prompt is a list of entries, and only whole entries count as repeated. */
export class Tally {
  windows = 0;
  tokens = 0;
  private repeated = 0;
  private users = 0;
  private last: readonly string[] = [];
  private readonly counts = new Map<string, number>();

  add(prompt: readonly unknown[], userMessages: number): void {
    const entries = prompt.map((entry) => JSON.stringify(entry));
    let repeats = true;
    for (const [at, entry] of entries.entries()) {
      const tokens = this.count(entry);
      repeats &&= entry === this.last[at];
      this.tokens += tokens;
      if (repeats) this.repeated += tokens;
    }
    this.last = entries;
    this.users += userMessages;
    this.windows++;
  }

  count(entry: string): number {
    let tokens = this.counts.get(entry);
    if (tokens === undefined) this.counts.set(entry, (tokens = counterFor().count(entry)));
    return tokens;
  }

  get reuse(): number {
    return this.repeated / this.tokens;
  }

  /** In tokens at the plain price. */
  get cost(): number {
    return this.repeated * PRICE.cached + (this.tokens - this.repeated) * PRICE.written;
  }

  get userMessages(): number {
    return this.users / this.windows;
  }
}
