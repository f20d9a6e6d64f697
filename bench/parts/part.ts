import type { Findings } from "../report/findings.js";

export interface Pace {
  readonly rounds: number;
  /** Fewer and shorter rounds on less data: a check that all runs, not a result. */
  readonly quick: boolean;
  /** How long a contender is under load in each round. */
  readonly loadMs: number;
  /** How long it is timed one request at a time. */
  readonly timingMs: number;
}

export const FULL: Pace = { quick: false, rounds: 5, loadMs: 1_000, timingMs: 200 };
export const QUICK: Pace = { quick: true, rounds: 1, loadMs: 500, timingMs: 100 };

export interface Setting extends Pace {
  /** An empty folder, removed afterwards. */
  readonly folder: string;
  /** Where the filled stores go. */
  readonly storesFolder: string;
}

/** The processes that a part starts are stopped when it ends. */
export type Part = (setting: Setting) => Promise<Findings>;

export const CONNECTIONS = 32;

/** Twice the connections, so that requests in flight are seldom for one session. */
export const SESSIONS = 2 * CONNECTIONS;
