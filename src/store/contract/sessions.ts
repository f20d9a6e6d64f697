import type { Claim, Page, PageQuery } from "./common.js";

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
  /** How often its end has been replaced. While that holds, a `seq` names the same message. */
  readonly edits: number;
}

export interface ListedSession extends StoredSession {
  readonly name: string;
  readonly title?: string;
  /** The start of its first brief. */
  readonly firstWords?: string;
  readonly activeAt: number;
}

export interface NewMessage {
  readonly json: string;
  /** The o200k count of its content. */
  readonly contentTokens: number;
  /** About what the whole message costs. Reads are sized by it. */
  readonly tokens: number;
  /** The time of storing, unless given. A message from before format 3 has none, nor has its copy in a fork. */
  readonly createdAt?: number;
  /** The turn that added it. A finish fills it in. */
  readonly turnId?: string;
  /** JSON: what the search index keeps of it. Messages that come without are not indexed. */
  readonly entry?: string;
}

export interface StoredMessage extends NewMessage {
  readonly seq: number;
}

export interface ReplacedMessage extends StoredMessage {
  readonly replacedAt: number;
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
  /** Kept where the session has none yet. */
  readonly firstWords?: string;
  /** Makes this a fork: the session must be new, and its source still there. */
  readonly fork?: { readonly sourceId: string; readonly summary?: string };
  readonly now: number;
  /** Its result id is the `lastSeq` answered. */
  readonly claim?: Omit<Claim, "resultId">;
}

/** What a summary was written from. */
export interface SummaryBasis {
  readonly edits: number;
  readonly throughSeq: number;
  /** Of the summary that it goes on from. Any will do unless given. */
  readonly summaryRevision?: number;
  /** One that Mullion wrote by itself does not make the session active. */
  readonly aside?: boolean;
}

/** Where a read takes `edits`, it sees the session as it stood after so many. Without them, as it stands. */
export interface SessionStore {
  read(app: string, session: string): Promise<ListedSession | undefined>;
  /** The latest activity first. */
  list(app: string, subject: string | undefined, page: PageQuery): Promise<Page<ListedSession>>;
  /**
   * Creates the session if need be. `not-owner`: it belongs to another subject, or to none. For a fork, `taken`:
   * the name is in use; `stale`: the source is gone.
   */
  append(
    append: SessionAppend,
  ): Promise<{ readonly lastSeq: number } | "not-owner" | "claimed" | "taken" | "stale">;
  /** Oldest first. */
  listMessages(
    sessionId: string,
    afterSeq: number,
    limit: number,
    edits?: number,
  ): Promise<readonly StoredMessage[]>;
  /** The messages up to `throughSeq` that reach back `tokens`, and at least one. Oldest first, and undated. */
  readTail(
    sessionId: string,
    throughSeq: number,
    tokens: number,
    edits?: number,
  ): Promise<readonly StoredMessage[]>;
  /** By edit, then by `seq`. */
  listReplaced(sessionId: string, page: PageQuery): Promise<Page<ReplacedMessage>>;
  /** False where the session is gone. */
  setTitle(sessionId: string, title: string): Promise<boolean>;
  /** Answers the new revision, or nothing where the session is gone or the basis has changed. */
  putSummary(sessionId: string, json: string, now: number, basis?: SummaryBasis): Promise<number | undefined>;
  readSummary(sessionId: string, revision: number): Promise<StoredSummary | undefined>;
  /** With its messages, summaries, windows and pieces. False where there is none. */
  delete(app: string, session: string): Promise<boolean>;
}
