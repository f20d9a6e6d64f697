import type { StoredTurn, TurnHead } from "./turns.js";

/**
 * What totals add up. `cost` is in billionths of a dollar and `rated` in millionths, so that all are whole
 * numbers, which can be taken away again exactly. `tools` to `turn` are a receipt's `spend`, and `prompt` to
 * `summary` its sections.
 */
export const MEASURES = [
  ...(["turns", "cut_turns", "calls", "unpriced_calls"] as const),
  ...(["input", "cached", "written", "output", "reasoning", "cost"] as const),
  ...(["tools", "system", "history", "context", "turn"] as const),
  ...(["prompt", "skills", "state", "memory", "recall", "documents", "summary"] as const),
  ...(["ratings", "rated"] as const),
];

export type Sums = Record<(typeof MEASURES)[number], number>;

/** What totals are kept apart by. */
export interface Cell {
  readonly agent?: string;
  readonly model?: string;
  readonly version: string;
  /** The name under which `ratings` and `rated` count. */
  readonly feedback?: string;
}

/** A turn's part in the totals of one cell. */
export interface Share extends Cell {
  readonly sums: Partial<Sums>;
}

export interface StoredFeedback {
  readonly name: string;
  readonly value: number;
  readonly comment?: string;
  readonly createdAt: number;
}

export interface TallyNote {
  readonly turnId: string;
  /** Writes to the turn that its tally has not taken in. */
  readonly changes: number;
}

/** A turn's tally, and how far behind the turn that is. */
export interface StoredTally extends TallyNote {
  /** 0 until the turn is first tallied. */
  readonly revision: number;
  readonly json?: string;
}

/** All that a new tally is made from, but for the turn's steps. */
export interface TallySource extends StoredTally {
  /** Absent where it has been removed. */
  readonly turn?: StoredTurn;
  /** JSON, as `addCall` was given it. */
  readonly calls: readonly string[];
  readonly feedback: readonly StoredFeedback[];
}

/** Replaces the tally whose `revision` and `changes` were read. Without `json`, the turn is gone. */
export interface TallyWrite extends StoredTally {
  readonly app: string;
  readonly createdAt: number;
  /** What the totals gain, and with negative sums what they lose. */
  readonly shares: readonly Share[];
  /** What a list can find the turn by, from now on and no longer. */
  readonly addMarks: readonly string[];
  readonly dropMarks: readonly string[];
  /** The words of the brief, the first time. */
  readonly words?: string;
}

/** Turns that opened from `since` and before `until`. */
export interface Period {
  readonly app: string;
  readonly since: number;
  readonly until: number;
}

export interface TotalsQuery extends Period, Partial<Omit<Cell, "feedback">> {
  readonly by: "agent" | "model" | "version" | "day";
}

export interface Total {
  /** A name or, by day, a time in that day. */
  readonly key: string | number | null;
  readonly feedback: string | null;
  readonly sums: Sums;
}

export interface TalliedTurn extends Pick<TurnHead, "session" | "subject" | "tags"> {
  readonly json: string;
}
