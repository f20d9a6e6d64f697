import { parseExact } from "../../base/json.js";
import { paced } from "../../base/pace.js";
import type { Workspace } from "../../core/definition.js";
import { type Memory, type MemoryEntry, ownEntry, sharedEntries } from "../../core/memory.js";
import type { Meaning } from "../../search/meaning.js";
import { Relevance } from "../../search/relevance.js";
import type { ChangedEntry, Sources, StoredSubject } from "../../store/store.js";
import type { Runtime } from "../runtime.js";

const shared = new WeakMap<Workspace, readonly MemoryEntry[]>();

export function sharedMemoryOf(workspace: Workspace): readonly MemoryEntry[] {
  if (!shared.has(workspace)) shared.set(workspace, sharedEntries(workspace.memory ?? ""));
  return shared.get(workspace) ?? [];
}

// Past this, building the search index at once would hold up other requests.
const FEW_BYTES = 500_000;

// The text, its JSON, its counts and its place in the search index.
const BYTES_OF_A_CHAR = 10;
const BYTES_OF_AN_ENTRY = 700;

interface Held {
  readonly key: string;
  readonly bytes: number;
  readonly entry?: MemoryEntry;
  readonly value?: unknown;
}

/** A subject's memory and state at one revision. */
export class SubjectEntries {
  static readonly NONE = new SubjectEntries(undefined, []);

  readonly state = new Map<string, unknown>();
  readonly bytes: number = 0;
  readonly memory: MemoryEntry[] = [];
  /** By kind and key. A memory entry's key sorts by time. */
  private readonly held: readonly Held[];
  /** The latest of each workspace, of this revision or another. */
  private readonly latestRankings: WeakMap<Workspace, Relevance>;
  private readonly rankings = new WeakMap<Workspace, Relevance>();

  /** Given an `earlier` revision it takes only what has changed since, and keeps all that is known of the rest. */
  constructor(
    readonly subject: StoredSubject | undefined,
    entries: readonly ChangedEntry[],
    earlier?: SubjectEntries,
  ) {
    const keyOf = ({ kind, key }: ChangedEntry): string => `${kind} ${key}`;
    const changed = new Set(entries.map(keyOf));
    const held = earlier?.held.filter(({ key }) => !changed.has(key)) ?? [];
    for (const entry of entries) {
      if (entry.endedRevision) continue;
      const {
        text,
        pinned = false,
        value,
      } = parseExact(entry.json) as { text: string; pinned?: boolean; value?: unknown };
      const bytes = BYTES_OF_AN_ENTRY + BYTES_OF_A_CHAR * entry.json.length;
      held.push({
        key: keyOf(entry),
        bytes,
        ...(entry.kind === "memory" ? { entry: ownEntry(text, pinned) } : { value }),
      });
    }
    this.held = held.sort((a, b) => (a.key < b.key ? -1 : 1));
    this.latestRankings = earlier?.latestRankings ?? new WeakMap();
    for (const { key, bytes, entry, value } of held) {
      if (entry) this.memory.push(entry);
      else if (value !== null && value !== undefined) this.state.set(key.slice("state ".length), value);
      this.bytes += bytes;
    }
  }

  async memoryFor(workspace: Workspace, brief: string, meaning?: Meaning): Promise<Memory> {
    const everyones = sharedMemoryOf(workspace);
    const ranking =
      this.rankings.get(workspace) ??
      new Relevance([...everyones, ...this.memory], this.latestRankings.get(workspace));
    this.rankings.set(workspace, ranking);
    this.latestRankings.set(workspace, ranking);
    if (this.bytes + BYTES_OF_A_CHAR * (workspace.memory?.length ?? 0) > FEW_BYTES)
      await paced(ranking.prepare());

    let scores: Float64Array | undefined;
    return {
      shared: everyones,
      own: this.memory,
      relevance: () => (scores ??= ranking.scores(brief, meaning)),
    };
  }
}

/** A subject's entries, from what a turn has read: all of them, or the changes since those that are `known`. */
export async function entriesAt(
  { store }: Runtime,
  subject: StoredSubject,
  { entries, changes = [] }: Pick<Sources, "entries" | "changes">,
  known?: SubjectEntries,
): Promise<SubjectEntries> {
  const since = known?.subject?.revision ?? 0;
  const revisions = new Set(changes.flatMap(({ revision, endedRevision }) => [revision, endedRevision ?? 0]));
  // Each revision is one change. One is missing where retention has removed the value that it ended.
  const hasAll = [...revisions].filter((revision) => revision > since).length === subject.revision - since;
  if (!entries && hasAll) return new SubjectEntries(subject, changes, known);
  return new SubjectEntries(
    subject,
    entries ?? (await store.subjects.readEntries(subject.id, subject.revision)),
  );
}
