import { LRUCache } from "lru-cache";

export interface CacheOptions<Value> {
  readonly maxBytes: number;
  /** About the memory that a value holds, for those that are loaded, or set without a size. */
  readonly bytesOf?: (value: Value) => number;
  /** How long a value is used, from the start of its load. Until it is evicted, unless given. */
  readonly freshMs?: number;
  readonly now?: () => number;
}

interface Dated<Value> {
  readonly value: Value;
  readonly since: number;
}

const BYTES_OF_AN_ENTRY = 100;

/** Keeps the values that were used last, up to a number of bytes. One that is larger than that is not kept. */
export class Cache<Value> {
  private readonly kept: LRUCache<string, Dated<Value>>;
  private readonly loading = new Map<string, Dated<Promise<Value>>>();

  constructor(private readonly options: CacheOptions<Value>) {
    this.kept = new LRUCache({ maxSize: Math.max(1, options.maxBytes) });
  }

  get bytes(): number {
    return this.kept.calculatedSize;
  }

  get(key: string): Value | undefined {
    return this.ifFresh(this.kept.get(key));
  }

  set(key: string, value: Value, bytes?: number): void {
    this.loading.delete(key);
    this.keep(key, { value, since: this.now() }, bytes);
  }

  /** Callers that arrive during a read share it. Neither a failure nor `undefined` is kept. */
  async load(key: string, read: () => Promise<Value>): Promise<Value> {
    return this.get(key) ?? this.ifFresh(this.loading.get(key)) ?? this.reload(key, read);
  }

  /** Reads anew. What is kept serves other callers in the meantime. */
  async reload(key: string, read: () => Promise<Value>): Promise<Value> {
    const load = { since: this.now(), value: read() };
    this.loading.set(key, load);
    try {
      const value = await load.value;
      // A load that was overtaken, by a deletion or a newer value, may hold what is no longer so.
      if (this.loading.get(key) === load && value !== undefined) this.keep(key, { ...load, value });
      return value;
    } finally {
      if (this.loading.get(key) === load) this.loading.delete(key);
    }
  }

  delete(key: string): void {
    this.kept.delete(key);
    this.loading.delete(key);
  }

  /** A load that is under way is judged too, with no value. */
  deleteWhere(matches: (key: string, value?: Value) => boolean): void {
    const doomed = [...this.loading.keys()].filter((key) => matches(key));
    this.kept.forEach(({ value }, key) => matches(key, value) && doomed.push(key));
    for (const key of doomed) this.delete(key);
  }

  private keep(key: string, entry: Dated<Value>, bytes = this.options.bytesOf?.(entry.value) ?? 0): void {
    this.kept.set(key, entry, { size: Math.ceil(bytes) + 2 * key.length + BYTES_OF_AN_ENTRY });
  }

  private now(): number {
    return this.options.now?.() ?? performance.now();
  }

  private ifFresh<T>(entry: Dated<T> | undefined): T | undefined {
    const { freshMs } = this.options;
    if (!entry || freshMs === undefined) return entry?.value;
    // A clock that was set back must not keep a value alive.
    const age = this.now() - entry.since;
    return age >= 0 && age < freshMs ? entry.value : undefined;
  }
}
