import type { Claim, Page, PageQuery } from "./common.js";

export interface StoredSubject {
  /** New each time that the name is erased and used again. */
  readonly id: string;
  /** Grows with each change to its memory or state. */
  readonly revision: number;
}

/** A memory entry, keyed by its id, or a state block's value, keyed by the block's name. */
export interface StoredEntry {
  readonly kind: "memory" | "state";
  readonly key: string;
  readonly json: string;
  /** The subject's revision at which it took this value. */
  readonly revision: number;
  readonly updatedAt: number;
}

export interface ChangedEntry extends StoredEntry {
  /** The subject's revision at which this value was replaced or deleted. */
  readonly endedRevision?: number | null;
}

export interface EntryChange {
  readonly app: string;
  readonly subject: string;
  /** Used where the subject is new. */
  readonly newId: string;
  readonly kind: StoredEntry["kind"];
  readonly key: string;
  /** Absent to delete the entry. */
  readonly json?: string;
  /** Answers `missing` rather than create the entry. A deletion always does. */
  readonly mustExist?: boolean;
  /** Answers `full` rather than hold more entries of this kind. */
  readonly most?: number;
  readonly now: number;
  readonly claim?: Claim;
}

export interface ListedSubject {
  readonly name: string;
  readonly sessions: number;
  readonly activeAt: number;
}

export interface SubjectStore {
  /** By name: each that has a session or a turn, or has had memory or state. */
  list(app: string, page: PageQuery): Promise<Page<ListedSubject>>;
  /** A subject has a row only once it has had memory or state. */
  read(app: string, subject: string): Promise<StoredSubject | undefined>;
  change(change: EntryChange): Promise<"written" | "missing" | "full" | "claimed">;
  /** The entries as they stood at a revision, by kind and key. */
  readEntries(subjectId: string, revision: number): Promise<readonly StoredEntry[]>;
  /** Current values, by key. */
  listEntries(subjectId: string, kind: StoredEntry["kind"], page: PageQuery): Promise<Page<StoredEntry>>;
  readEntry(subjectId: string, kind: StoredEntry["kind"], key: string): Promise<StoredEntry | undefined>;
  listSessions(app: string, subject: string, page: PageQuery): Promise<Page<string>>;
  /** Removes its entries, sessions and windows. On SQLite, no byte of them is then left in any file. */
  erase(app: string, subject: string): Promise<void>;
}
