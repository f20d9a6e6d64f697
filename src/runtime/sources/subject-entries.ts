import type { Workspace } from "../../core/definition.js";
import { parseExact } from "../../base/json.js";
import { type Memory, type MemoryEntry, ownEntry, sharedEntries } from "../../core/memory.js";
import type { StoredEntry, StoredSubject } from "../../store/store.js";
import { Relevance } from "../../search/relevance.js";

const shared = new WeakMap<Workspace, readonly MemoryEntry[]>();

// Past this, building the search index at once would hold up other requests.
const FEW_CHARS = 50_000;

/** A subject's memory and state at one revision. */
export class SubjectEntries {
  static readonly NONE = new SubjectEntries(undefined, []);

  readonly state = new Map<string, unknown>();
  readonly chars: number = 0;
  private readonly memory: MemoryEntry[] = [];
  private readonly indexes = new WeakMap<Workspace, Relevance>();

  /** `entries` are by kind and key, and a memory entry's key sorts by time. */
  constructor(
    readonly subject: StoredSubject | undefined,
    entries: readonly StoredEntry[],
  ) {
    for (const { kind, key, json } of entries) {
      const stored = parseExact(json) as { text: string; pinned?: boolean; value?: unknown };
      if (kind === "memory") this.memory.push(ownEntry(stored.text, stored.pinned ?? false));
      else if (stored.value !== null && stored.value !== undefined) this.state.set(key, stored.value);
      this.chars += json.length;
    }
  }

  async memoryFor(workspace: Workspace, brief: string): Promise<Memory> {
    if (!shared.has(workspace)) shared.set(workspace, sharedEntries(workspace.memory ?? ""));
    const everyones = shared.get(workspace) ?? [];
    const index = (): Relevance => {
      let relevance = this.indexes.get(workspace);
      if (!relevance)
        this.indexes.set(workspace, (relevance = new Relevance([...everyones, ...this.memory])));
      return relevance;
    };
    if (this.chars + (workspace.memory?.length ?? 0) > FEW_CHARS) await index().prepare();

    let scores: ReadonlyMap<MemoryEntry, number> | undefined;
    return { shared: everyones, own: this.memory, relevance: () => (scores ??= index().scores(brief)) };
  }
}
