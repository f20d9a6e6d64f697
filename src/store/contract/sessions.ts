import type { Claim } from "./common.js";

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
