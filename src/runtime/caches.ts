import { LRUCache } from "lru-cache";
import type { Exchange } from "../core/exchange.js";
import { stringifyExact } from "../core/json.js";
import type { HeldExchange } from "./sources/held-conversation.js";
import type { SessionView } from "./sources/sources.js";
import type { SubjectView } from "./sources/subject-view.js";
import type { LoadedVersion } from "./versions.js";
import type { WrittenTools } from "./window/write-tools.js";
import type { Writer } from "./window/writer.js";

const MEGABYTE = 1024 * 1024;

/**
 * What one process remembers between turns. Each entry either cannot change, or is checked against the
 * store by the read that every turn makes, so replicas need not tell each other anything.
 */
export class Caches {
  readonly sessions = new LRUCache<string, SessionView>({ maxSize: 48 * MEGABYTE });
  readonly subjects = new LRUCache<string, SubjectView>({ maxSize: 16 * MEGABYTE });
  /** Exchanges of conversations that callers hold, by content. */
  readonly exchanges = new LRUCache<string, HeldExchange>({ maxSize: 40 * MEGABYTE });
  readonly tools = new LRUCache<string, WrittenTools>({ maxSize: 8 * MEGABYTE });
  /** Pieces that are known to be on an app's shelf. */
  readonly appPieces = new LRUCache<string, true>({ max: 20_000 });
  /** By session id: pieces that this process last wrote a window over, and so knows to be on its shelf. */
  readonly shelves = new LRUCache<string, { readonly epoch: number; readonly refs: ReadonlySet<string> }>({
    maxSize: 8 * MEGABYTE,
    sizeCalculation: ({ refs }) => 300 + 120 * refs.size,
  });
  private readonly writers = new WeakMap<LoadedVersion, LRUCache<string, Writer>>();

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
