import type { Claim, Outcome, Page } from "./common.js";
import type { FailedJob, JobRequest } from "./jobs.js";
import type { NewMessage, StoredMessage, StoredSession, StoredSummary } from "./sessions.js";
import type { ChangedEntry, StoredEntry, StoredSubject } from "./subjects.js";
import type { TurnQuery } from "./turn-list.js";

/**
 * Part of a window, named by its content. A branch lists other pieces of its shelf; a leaf is text.
 * Text from a definition lies on the app's shelf, for good. Any other lies on the shelf of the turn's
 * session, on one that it shares, or on its own, and goes when no window there leads to it.
 */
export type StoredPiece =
  | { readonly ref: string; readonly json: string; readonly origin?: string }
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
  /** Without a session: a shelf that it shares with other turns of its app and subject. */
  readonly shelfId?: string;
  readonly subject?: string;
  readonly parent?: string;
  readonly tags?: Readonly<Record<string, string>>;
  /** Mullion opened it for its own ends. It goes with its session, but is never that session's last window. */
  readonly aside?: true;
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
    /** The session's, once those were in it. Absent for 0. */
    readonly edits?: number;
  };
}

export interface TurnEnds extends StoredTurn {
  /** The opening, until there is a step. */
  readonly latest: StoredWindow;
  /** Its session's, as that now stands. */
  readonly epoch?: number;
}

export interface SourcesQuery {
  readonly app: string;
  readonly session?: string;
  readonly subject?: string;
  /** How far back to read the session, as in `readTail`. 0 reads no messages. */
  readonly tokens: number;
  /** What the caller has of the session. Where its id and edits still hold, none of it is read again. */
  readonly have?: {
    readonly sessionId: string;
    readonly edits?: number;
    readonly length: number;
    readonly summaryRevision: number;
  };
  /** The window that the caller takes for the session's latest, never one `aside`. Where it still is, it is not read. */
  readonly haveWindow?: { readonly turnId: string; readonly step: number };
  /** What the caller has of the subject. Where it still holds, no entries are read. */
  readonly haveSubject?: StoredSubject;
  /** Then one short query comes first, and the rest are run only if there is news after all. */
  readonly expectsNoNews?: boolean;
}

/** All that opening a turn reads, from one snapshot and in one round trip. */
export interface Sources {
  readonly session?: StoredSession;
  /** Oldest first, ending at the session's last message. They start after a gap where `have` is far behind. */
  readonly messages: readonly StoredMessage[];
  readonly summary?: StoredSummary;
  /** By kind: why a job of the session failed, until it succeeds. */
  readonly failedJobs?: Readonly<Record<string, FailedJob>>;
  /** The latest step of the session's latest turn. */
  readonly lastWindow?: StoredWindow & { readonly turnId: string };
  /** In place of `lastWindow`: it is the one that the caller has. */
  readonly hasLastWindow?: true;
  /** The session is there, and the caller had all that there is. */
  readonly hasNoNews?: true;
  readonly subject?: StoredSubject;
  readonly entries?: readonly StoredEntry[];
  /** In place of `entries`, for the subject that the caller has: the values that began or ended since. */
  readonly changes?: readonly ChangedEntry[];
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
  /** Of the index that it recalled from: stale where one of those sessions has been removed since. */
  readonly indexEpoch?: string;
  /** The summary that it saw, which may be a superseded one. Retention keeps that while the turn is kept. */
  readonly summaryRevision?: number;
  /** The turn on `head.shelfId` whose pieces it counts on: stale where that is gone. */
  readonly sharesWith?: string;
  /** The start of its brief, for a session that it creates. */
  readonly firstWords?: string;
}

export interface FinishWrite {
  readonly turnId: string;
  /** Stale unless this is still the latest step and the turn is unfinished. */
  readonly step: number;
  readonly json: string;
  /** Appended to the turn's session. */
  readonly messages: readonly NewMessage[];
  /** The start of its brief. It is kept where the session has none, or these messages start it. */
  readonly firstWords?: string;
  /** Answers `grown` unless the session still has this length, and these edits. */
  readonly ifLength?: number;
  readonly ifEdits?: number;
  /** The messages replace those after `afterSeq`. Stale unless the session's summary is still this one. */
  readonly edit?: {
    readonly afterSeq: number;
    readonly summaryRevision: number;
    readonly keepsSummary: boolean;
  };
  readonly jobs?: readonly JobRequest[];
  readonly now: number;
  readonly claim?: Claim;
}

export interface TurnStore {
  readSources(query: SourcesQuery): Promise<Sources>;
  open(write: TurnWrite): Promise<Outcome>;
  /** Stale unless the step before it is the latest and the turn is there and unfinished. */
  step(turnId: string, write: WindowWrite): Promise<Outcome>;
  finish(write: FinishWrite): Promise<{ readonly lastSeq?: number } | "stale" | "claimed" | "grown">;
  /** With only its opening and its latest window, however many steps lie between. */
  readEnds(id: string): Promise<TurnEnds | undefined>;
  /** Oldest first. */
  readSteps(turnId: string, afterStep: number, limit: number): Promise<readonly StoredWindow[]>;
  /** Those of `refs` that are on the app's shelf or the turn's own. */
  readPieces(turn: TurnHead, refs: readonly string[]): Promise<readonly StoredPiece[]>;
  /** Newest first. */
  list(query: TurnQuery): Promise<Page<StoredTurn>>;
  /** With its steps and the pieces that only they led to. False where there is none. */
  delete(id: string): Promise<boolean>;
}
