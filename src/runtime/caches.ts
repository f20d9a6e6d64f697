import { Cache } from "../base/cache.js";
import { stringifyExact } from "../base/json.js";
import type { Exchange } from "../core/exchange.js";
import { DEFAULT_CACHE_BYTES } from "../core/limits.js";

/** Whose text an entry holds. */
export interface Owner {
  readonly app: string;
  readonly subject?: string;
  readonly session?: string;
}

/** One kind of entry, for one owner. */
export interface OwnedCache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value, bytes: number): void;
  delete(key: string): void;
}

interface Entry<Value> extends Owner {
  readonly value: Value;
}

class Entries<Value> implements OwnedCache<Value> {
  private readonly prefix: string;

  constructor(
    private readonly all: Cache<Entry<Value>>,
    kind: string,
    private readonly owner: Owner,
  ) {
    const { app, subject, session } = owner;
    this.prefix = `${kind}:${app.length}:${subject?.length}:${session?.length}:${app}${subject}${session}`;
  }

  get(key: string): Value | undefined {
    return this.all.get(this.prefix + key)?.value;
  }

  set(key: string, value: Value, bytes: number): void {
    const { app, subject, session } = this.owner;
    this.all.set(this.prefix + key, { app, subject, session, value }, bytes);
  }

  delete(key: string): void {
    this.all.delete(this.prefix + key);
  }
}

/**
 * What one process remembers between turns. Each entry either cannot change, or is checked against the
 * store by the read that every turn makes, so replicas need not tell each other anything.
 */
export class Caches {
  private readonly all: Cache<Entry<unknown>>;
  /** The most to charge for an entry that each turn would otherwise hold anyway, and have to make anew. */
  readonly largestCharge: number;

  /** The kinds share the bytes, so whichever a deployment uses can have them all. */
  constructor(maxBytes = DEFAULT_CACHE_BYTES) {
    this.all = new Cache({ maxBytes });
    this.largestCharge = maxBytes / 3;
  }

  /** What the entries are charged, together. */
  get bytes(): number {
    return this.all.bytes;
  }

  /** A `kind` always holds the same type of value. Owners share nothing. */
  of<Value>(kind: string, owner: Owner): OwnedCache<Value> {
    return new Entries(this.all as Cache<Entry<Value>>, kind, owner);
  }

  /** Drops what an app's subject or session owns, or else all that the app does. Without an app, everything. */
  forget({ app, subject, session }: Partial<Owner> = {}): void {
    const matches = (wanted: string | undefined, name: string | undefined): boolean =>
      wanted === undefined || wanted === name;
    this.all.deleteWhere(
      (_key, entry) =>
        matches(app, entry?.app) && matches(subject, entry?.subject) && matches(session, entry?.session),
    );
  }
}

// An exchange holds its text, and up to two renderings of it with a variant each.
const BYTES_PER_CHAR = 6;
const BYTES_PER_MESSAGE = 900;

export function bytesOfExchange({ messages }: Exchange): number {
  let chars = 0;
  for (const { content, toolCalls = [], attachments, reasoning } of messages) {
    chars += toolCalls.reduce((sum, call) => sum + call.id.length + call.arguments.length, content.length);
    if (attachments || reasoning) chars += stringifyExact([attachments, reasoning]).length;
  }
  return BYTES_PER_CHAR * chars + BYTES_PER_MESSAGE * messages.length;
}
