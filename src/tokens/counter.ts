import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Count } from "../core/message.js";
import type { Tokenizer } from "../core/model.js";
import { isOneSlice, slicesOf } from "./slices.js";
import { loadTokenizer } from "./tokenizer.js";
import { byWords } from "./words.js";

// Keys are hashes, so an entry takes about 100 bytes and the cache holds no user's text.
const CACHED_COUNTS = 60_000;

/** Counts tokens, and remembers each count by the content of the text. */
export class Counter {
  /** Characters that went to the tokenizer: the work that the cache did not save. */
  tokenizedChars = 0;
  private readonly cache = new LRUCache<string, number>({ max: CACHED_COUNTS });
  private readonly tokenize: Count;

  constructor(name: Tokenizer) {
    this.tokenize = byWords(loadTokenizer(name));
  }

  readonly count: Count = (text) => {
    if (isOneSlice(text)) return text === "" ? 0 : this.countSlice(text);
    let tokens = 0;
    for (const slice of slicesOf(text)) tokens += this.countSlice(slice);
    return tokens;
  };

  /** Takes a count that was stored with its text. */
  remember(text: string, tokens: number): void {
    if (isOneSlice(text)) this.cache.set(keyOf(text), tokens);
  }

  private countSlice(slice: string): number {
    const key = keyOf(slice);
    let tokens = this.cache.get(key);
    if (tokens === undefined) {
      this.cache.set(key, (tokens = this.tokenize(slice)));
      this.tokenizedChars += slice.length;
    }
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
