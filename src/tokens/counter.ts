import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Count } from "../core/message.js";
import type { Tokenizer } from "../core/model.js";
import { Pace, SLICE_MS } from "./pace.js";
import { isOneSlice, slicesOf } from "./slices.js";
import { loadTokenizer } from "./tokenizer.js";

// Keys are hashes, so an entry takes about 100 bytes and the cache holds no user's text.
const CACHED_COUNTS = 60_000;

interface Job {
  /** Time that may still go to tokenizing before other requests get their turn. */
  msLeft: number;
  /** Counts made since the first break. The cache may forget them; the job must not, or it never ends. */
  counts?: Map<string, number>;
}

let runningJob: Job | undefined;

class OutOfTime {
  constructor(
    readonly counter: Counter,
    readonly text: string,
  ) {}
}

/** Counts tokens, and remembers each count by the content of the text. */
export class Counter {
  /** Characters that went to the tokenizer: the work that the cache did not save. */
  tokenizedChars = 0;
  private readonly cache = new LRUCache<string, number>({ max: CACHED_COUNTS });
  private readonly tokenize: Count;

  constructor(private readonly name: Tokenizer) {
    this.tokenize = loadTokenizer(name);
  }

  readonly count: Count = (text) => {
    if (isOneSlice(text)) return text === "" ? 0 : this.countSlice(text, text);
    let tokens = 0;
    for (const slice of slicesOf(text)) tokens += this.countSlice(slice, text);
    return tokens;
  };

  /** Takes a count that was stored with its text. */
  remember(text: string, tokens: number): void {
    if (isOneSlice(text)) this.cache.set(keyOf(text), tokens);
  }

  /** Counts a text for a job, with a break for other work every few milliseconds. */
  async countAhead(text: string, counts: Map<string, number>, pace: Pace): Promise<void> {
    for (const slice of slicesOf(text)) {
      if (pace.isDue) await pace.rest();
      const key = keyOf(slice);
      counts.set(this.name + key, this.cache.get(key) ?? this.countAfresh(slice, key));
    }
  }

  private countSlice(slice: string, whole: string): number {
    const key = keyOf(slice);
    const job = runningJob;
    const known = this.cache.get(key) ?? job?.counts?.get(this.name + key);
    if (known !== undefined) return known;
    if (!job) return this.countAfresh(slice, key);
    if (job.msLeft <= 0) throw new OutOfTime(this, whole);

    const started = performance.now();
    const tokens = this.countAfresh(slice, key);
    job.msLeft -= performance.now() - started;
    job.counts?.set(this.name + key, tokens);
    return tokens;
  }

  private countAfresh(slice: string, key: string): number {
    const tokens = this.tokenize(slice);
    this.tokenizedChars += slice.length;
    this.cache.set(key, tokens);
    return tokens;
  }
}

function keyOf(text: string): string {
  return hash("sha256", text, "binary");
}

const counters = new Map<Tokenizer, Counter>();

export function counterFor(tokenizer: Tokenizer = "o200k_base"): Counter {
  let counter = counters.get(tokenizer);
  if (!counter) counters.set(tokenizer, (counter = new Counter(tokenizer)));
  return counter;
}

/**
 * Runs synchronous work that counts tokens without letting it hold up other requests. Once the work has
 * tokenized for a few milliseconds it is abandoned, others get their turn, and it starts again with the
 * counts that it has made so far. So `work` must be safe to repeat, and must not catch what `count` throws.
 */
export async function withCountingBreaks<T>(work: () => T): Promise<T> {
  const job: Job = { msLeft: SLICE_MS };
  const pace = new Pace();
  for (;;) {
    const started = performance.now();
    const allowed = job.msLeft;
    const result = attempt(job, work);
    if (!(result instanceof OutOfTime)) {
      if (pace.isOverdue) await pace.rest();
      return result;
    }

    // Each attempt gets as long to tokenize as it took to get back there, which keeps the total linear.
    job.msLeft = Math.max(SLICE_MS, performance.now() - started - (allowed - job.msLeft));
    await pace.rest();
    await result.counter.countAhead(result.text, (job.counts ??= new Map<string, number>()), pace);
  }
}

function attempt<T>(job: Job, work: () => T): T | OutOfTime {
  runningJob = job;
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof OutOfTime) return thrown;
    throw thrown;
  } finally {
    runningJob = undefined;
  }
}
