import { LRUCache } from "lru-cache";
import type { Exchange } from "../core/exchange.js";
import { stringifyExact } from "../core/json.js";
import type { HeldExchange } from "./sources/held-conversation.js";
import { DEFAULT_CACHE_BYTES } from "../core/limits.js";
import type { SessionView } from "./sources/sources.js";
import type { SubjectView } from "./sources/subject-view.js";
import type { LoadedVersion } from "./versions.js";
import type { WrittenTools } from "./window/write-tools.js";
import type { Writer } from "./window/writer.js";

/**
 * What one process remembers between turns. Each entry either cannot change, or is checked against the
 * store by the read that every turn makes, so replicas need not tell each other anything.
 */
export class Caches {
  readonly sessions: LRUCache<string, SessionView>;
  readonly subjects: LRUCache<string, SubjectView>;
  /** Exchanges of conversations that callers hold, by content. */
  readonly exchanges: LRUCache<string, HeldExchange>;
  readonly tools: LRUCache<string, WrittenTools>;
  /** Pieces that are known to be on an app's shelf. */
  readonly appPieces = new LRUCache<string, true>({ max: 20_000 });
  /** By session id: pieces that this process last wrote a window over, and so knows to be on its shelf. */
  readonly shelves: LRUCache<string, { readonly epoch: number; readonly refs: ReadonlySet<string> }>;
  private readonly writers = new WeakMap<LoadedVersion, LRUCache<string, Writer>>();

  constructor(bytes = DEFAULT_CACHE_BYTES) {
    const share = (percent: number) => ({ maxSize: Math.ceil((bytes * percent) / 100) });
    this.sessions = new LRUCache(share(40));
    this.subjects = new LRUCache(share(12));
    this.exchanges = new LRUCache(share(38));
    this.tools = new LRUCache(share(6));
    this.shelves = new LRUCache({ ...share(4), sizeCalculation: ({ refs }) => 300 + 120 * refs.size });
  }

  writersOf(version: LoadedVersion): LRUCache<string, Writer> {
    let writers = this.writers.get(version);
    if (!writers) this.writers.set(version, (writers = new LRUCache({ max: 64 })));
    return writers;
  }

  /** Drops all that holds users' text. */
  forget(): void {
    for (const cache of [this.sessions, this.subjects, this.exchanges, this.tools]) cache.clear();
  }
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
