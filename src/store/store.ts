/**
 * What the runtime needs of a database. Every method is atomic, and a write resolves only once it is
 * durable. A database that cannot be reached, or is locked or full, is the defect `store-unavailable`.
 *
 * Names (of apps, sessions, subjects, agents, tags) may be any string and come back the same. Fields
 * called `json` or `record` are JSON text that the store keeps byte for byte and never reads into.
 * Times are milliseconds since the epoch. Ids are made by the runtime and sort by time.
 */
export interface Store {
  readonly definitions: DefinitionStore;
  readonly turns: TurnStore;
  readonly sessions: SessionStore;
  readonly subjects: SubjectStore;
  readonly calibrations: CalibrationStore;
  readonly keys: KeyStore;
  readClaim(app: string, key: string, now: number): Promise<Claim | undefined>;
  /**
   * One small batch of retention: removes windows, and sessions left idle, from before `before`, with what
   * only they pointed at. Without `before`, only claims past their day and abandoned imports.
   * Answers whether more may remain.
   */
  expire(cutoff: { readonly before?: number; readonly now: number }): Promise<boolean>;
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** `after` is the `next` of the page before. */
export interface PageQuery {
  readonly limit: number;
  readonly after?: string;
}

export interface Page<T> {
  readonly items: readonly T[];
  readonly next?: string;
}

/** An idempotency key in use. It is written in the same transaction as its result. */
export interface Claim {
  readonly app: string;
  /** A hash of the route and the caller's key. */
  readonly key: string;
  readonly bodyHash: string;
  readonly resultId: string;
  readonly expiresAt: number;
}

/**
 * How a write ended. Only `written` changed anything. `stale`: something that it was built on has changed,
 * so read again. `claimed`: its idempotency key is in use.
 */
export type Outcome = "written" | "stale" | "claimed";

// Definitions

export interface StoredVersion {
  readonly app: string;
  readonly version: string;
  /** The definition's data. */
  readonly json: string;
  /** A hash of its functions, where it was written in TypeScript. */
  readonly code?: string;
  readonly createdAt: number;
}

export interface DefinitionStore {
  /** Adds the version unless it is there, and points the label at it. */
  put(version: StoredVersion, label: string): Promise<void>;
  read(app: string, version: string): Promise<StoredVersion | undefined>;
  /** False where there is no such version. */
  setLabel(app: string, label: string, version: string, now: number): Promise<boolean>;
  /** Versions by label. Empty where there is no such app. */
  readLabels(app: string): Promise<ReadonlyMap<string, string>>;
  listApps(page: PageQuery): Promise<Page<string>>;
  /** Newest first. */
  listVersions(app: string, page: PageQuery): Promise<Page<Omit<StoredVersion, "json">>>;
}

// Sessions

export interface StoredSession {
  /** New each time that the name is deleted and used again. */
  readonly id: string;
  readonly subject?: string;
  /** The `seq` of its last message. The first is 1. */
  readonly length: number;
  /** 0 until it has a summary. */
  readonly summaryRevision: number;
  /** Grows whenever a piece on its shelf is removed. */
  readonly epoch: number;
}

export interface NewMessage {
  readonly json: string;
  /** The o200k count of its content. */
  readonly contentTokens: number;
  /** About what the whole message costs. Reads are sized by it. */
  readonly tokens: number;
}

export interface StoredMessage extends NewMessage {
  readonly seq: number;
}

export interface StoredSummary {
  readonly revision: number;
  readonly json: string;
}

export interface SessionAppend {
  readonly app: string;
  readonly session: string;
  /** Used where the session is new. */
  readonly newId: string;
  readonly subject?: string;
  readonly messages: readonly NewMessage[];
  readonly now: number;
  /** Its result id is the `lastSeq` answered. */
  readonly claim?: Omit<Claim, "resultId">;
}

export interface SessionStore {
  read(app: string, session: string): Promise<StoredSession | undefined>;
  /** Creates the session if need be. `not-owner`: it belongs to another subject, or to none. */
  append(append: SessionAppend): Promise<{ readonly lastSeq: number } | "not-owner" | "claimed">;
  /** Oldest first. */
  listMessages(sessionId: string, afterSeq: number, limit: number): Promise<readonly StoredMessage[]>;
  /** The messages up to `throughSeq` that reach back `tokens`, and at least one. Oldest first. */
  readTail(sessionId: string, throughSeq: number, tokens: number): Promise<readonly StoredMessage[]>;
  /** Answers the new revision, or nothing where the session is gone. */
  putSummary(sessionId: string, json: string, now: number): Promise<number | undefined>;
  readSummary(sessionId: string, revision: number): Promise<StoredSummary | undefined>;
  /** With its messages, summaries, windows and pieces. False where there is none. */
  delete(app: string, session: string): Promise<boolean>;
}

// Subjects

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

export interface SubjectStore {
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

// Turns

/**
 * Part of a window, named by its content. A branch lists other pieces of its shelf; a leaf is text.
 * Text from a definition lies on the app's shelf, for good. Any other lies on the shelf of the turn's
 * session, or of the turn itself where it has none, and goes when no window there leads to it.
 */
export type StoredPiece =
  | { readonly ref: string; readonly json: string }
  | { readonly ref: string; readonly children: readonly string[] };

/** The opening of a turn (step 0), or a later step. */
export interface StoredWindow {
  readonly step: number;
  readonly createdAt: number;
  readonly record: string;
  /** The pieces that `record` points at, on either shelf. No ref holds white space. */
  readonly refs: readonly string[];
}

export interface TurnHead {
  readonly id: string;
  readonly app: string;
  readonly version: string;
  readonly agent?: string;
  readonly session?: string;
  readonly sessionId?: string;
  readonly subject?: string;
  readonly parent?: string;
  readonly tags?: Readonly<Record<string, string>>;
  readonly createdAt: number;
}

export interface StoredTurn extends TurnHead {
  readonly opening: StoredWindow;
  readonly latestStep: number;
  readonly finish?: {
    readonly at: number;
    readonly json: string;
    /** The `seq` of the last message that it appended. */
    readonly lastSeq?: number;
  };
}

export interface SourcesQuery {
  readonly app: string;
  readonly session?: string;
  readonly subject?: string;
  /** How far back to read the session, as in `readTail`. 0 reads no messages. */
  readonly tokens: number;
  /** What the caller has of the session. Where the id still holds, none of it is read again. */
  readonly have?: { readonly sessionId: string; readonly length: number; readonly summaryRevision: number };
  /** What the caller has of the subject. Where it still holds, no entries are read. */
  readonly haveSubject?: StoredSubject;
}

/** All that opening a turn reads, from one snapshot and in one round trip. */
export interface Sources {
  readonly session?: StoredSession;
  /** Oldest first, ending at the session's last message. They start after a gap where `have` is far behind. */
  readonly messages: readonly StoredMessage[];
  readonly summary?: StoredSummary;
  /** The latest step of the session's latest turn. */
  readonly lastWindow?: StoredWindow & { readonly turnId: string };
  readonly subject?: StoredSubject;
  readonly entries?: readonly StoredEntry[];
}

export interface WindowWrite {
  readonly window: StoredWindow;
  /** Pieces that may not be stored yet. One that is stored is left alone. */
  readonly appPieces: readonly StoredPiece[];
  readonly ownPieces: readonly StoredPiece[];
  /**
   * The session's epoch as it was read. Other pieces are taken to be there still, so the write is stale
   * where the epoch has moved or the session is gone.
   */
  readonly epoch?: number;
  readonly claim?: Claim;
}

export interface TurnWrite extends WindowWrite {
  /** With `sessionId` and no `epoch`, the session is created: stale where its name is taken. */
  readonly head: TurnHead;
  /** The subject whose entries it saw: stale where that has been erased. Likewise for `head.parent`. */
  readonly subjectId?: string;
  /** The summary that it saw, which may be a superseded one. Retention keeps that while the turn is kept. */
  readonly summaryRevision?: number;
}

export interface FinishWrite {
  readonly turnId: string;
  /** Stale unless this is still the latest step and the turn is unfinished. */
  readonly step: number;
  readonly json: string;
  /** Appended to the turn's session. */
  readonly messages: readonly NewMessage[];
  /** Answers `grown` unless the session still has this length. */
  readonly ifLength?: number;
  readonly now: number;
  readonly claim?: Claim;
}

export interface TurnQuery extends PageQuery {
  readonly app?: string;
  readonly agent?: string;
  readonly session?: string;
  readonly subject?: string;
  /** All must match. Without a value, any turn that has the key does. */
  readonly tags?: readonly { readonly key: string; readonly value?: string }[];
  readonly since?: number;
  readonly until?: number;
}

export interface TurnStore {
  readSources(query: SourcesQuery): Promise<Sources>;
  open(write: TurnWrite): Promise<Outcome>;
  /** Stale unless the step before it is the latest and the turn is there and unfinished. */
  step(turnId: string, write: WindowWrite): Promise<Outcome>;
  finish(write: FinishWrite): Promise<{ readonly lastSeq?: number } | "stale" | "claimed" | "grown">;
  /** With its steps from 1 on, oldest first, and its session as it now stands. */
  read(
    id: string,
  ): Promise<(StoredTurn & { readonly steps: readonly StoredWindow[]; readonly epoch?: number }) | undefined>;
  /** Those of `refs` that are on the app's shelf or the turn's own. */
  readPieces(turn: TurnHead, refs: readonly string[]): Promise<readonly StoredPiece[]>;
  /** Newest first. */
  list(query: TurnQuery): Promise<Page<StoredTurn>>;
  /** With its steps and the pieces that only they led to. False where there is none. */
  delete(id: string): Promise<boolean>;
}

// Calibration and keys

export interface CalibrationStore {
  /** JSON text by model name. */
  readAll(app: string): Promise<ReadonlyMap<string, string>>;
  put(app: string, model: string, json: string): Promise<void>;
}

export interface StoredKey {
  readonly id: string;
  readonly hash: string;
  readonly app: string;
  readonly role: string;
  readonly name?: string;
  readonly createdAt: number;
  readonly revokedAt?: number;
}

export interface KeyStore {
  add(key: StoredKey): Promise<void>;
  readByHash(hash: string): Promise<StoredKey | undefined>;
  list(app?: string): Promise<readonly StoredKey[]>;
  /** False where there is no such key. */
  revoke(id: string, now: number): Promise<boolean>;
}
