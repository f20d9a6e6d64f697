import { LRUCache } from "lru-cache";
import type { Exchange } from "../core/exchange.js";
import { stringifyExact } from "../base/json.js";
import type { HeldExchange } from "./sources/held-conversation.js";
import { DEFAULT_CACHE_BYTES } from "../core/limits.js";
import type { SessionView } from "./sources/sources.js";
import type { SubjectView } from "./sources/subject-view.js";
import type { LoadedVersion } from "./apps/versions.js";
import type { WrittenTools } from "../window/write-tools.js";
import type { Writer } from "../window/writer.js";

interface Cache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value, bytes: { readonly size: number }): void;
}

interface Shelved {
  readonly epoch: number;
  readonly refs: ReadonlySet<string>;
}

/**
 * What one process remembers between turns. Each entry either cannot change, or is checked against the
 * store by the read that every turn makes, so replicas need not tell each other anything.
 */
export class Caches {
  readonly sessions: Cache<SessionView>;
  readonly subjects: Cache<SubjectView>;
  /** Exchanges of conversations that callers hold, by content. */
  readonly exchanges: Cache<HeldExchange>;
  readonly tools: Cache<WrittenTools>;
  /** By session id: pieces that this process last wrote a window over, and so knows to be on its shelf. */
  readonly shelves: Cache<Shelved>;
  /** Pieces that are known to be on an app's shelf. */
  readonly appPieces = new LRUCache<string, true>({ max: 20_000 });
  private readonly all: LRUCache<string, object>;
  private readonly writers = new WeakMap<LoadedVersion, LRUCache<string, Writer>>();

  /** The kinds share the bytes, so whichever a deployment uses can have them all. */
  constructor(bytes = DEFAULT_CACHE_BYTES) {
    this.all = new LRUCache({ maxSize: Math.max(1, bytes) });
    this.sessions = partOf(this.all, "c");
    this.subjects = partOf(this.all, "u");
    this.exchanges = partOf(this.all, "e");
    this.tools = partOf(this.all, "t");
    this.shelves = partOf(this.all, "s");
  }

  /** What the entries are charged, together. */
  get bytes(): number {
    return this.all.calculatedSize;
  }

  writersOf(version: LoadedVersion): LRUCache<string, Writer> {
    let writers = this.writers.get(version);
    if (!writers) this.writers.set(version, (writers = new LRUCache({ max: 64 })));
    return writers;
  }

  /** Drops all that holds users' text. */
  forget(): void {
    this.all.clear();
  }
}

function partOf<Value extends object>(all: LRUCache<string, object>, prefix: string): Cache<Value> {
  return {
    get: (key) => all.get(prefix + key) as Value | undefined,
    set: (key, value, size) => void all.set(prefix + key, value, size),
  };
}

export function nameKey(app: string, name: string): string {
  return `${app.length} ${app}${name}`;
}

// An exchange holds its text, and up to two renderings of it with a variant each.
const BYTES_PER_CHAR = 6;
const BYTES_PER_MESSAGE = 700;

export function bytesOfExchange({ messages }: Exchange): number {
  let chars = 0;
  for (const { content, toolCalls = [], attachments, reasoning } of messages) {
    chars += toolCalls.reduce((sum, call) => sum + call.id.length + call.arguments.length, content.length);
    if (attachments || reasoning) chars += stringifyExact([attachments, reasoning]).length;
  }
  return BYTES_PER_CHAR * chars + BYTES_PER_MESSAGE * messages.length;
}
