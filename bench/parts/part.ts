import type { Findings } from "../report/findings.js";

export interface Setting {
  /** An empty folder, removed afterwards. */
  readonly folder: string;
  /** Where the filled stores go. */
  readonly storesFolder: string;
  readonly rounds: number;
  /** Fewer and shorter rounds on less data: a check that all runs, not a result. */
  readonly quick: boolean;
  /** How long a contender is under load in each round. */
  readonly loadMs: number;
  /** How long it is timed one request at a time. */
  readonly timingMs: number;
}

/** The processes that a part starts are stopped when it ends. */
export type Part = (setting: Setting) => Promise<Findings>;

export const CONNECTIONS = 32;

/** Twice the connections, so that requests in flight are seldom for one session. */
export const SESSIONS = 2 * CONNECTIONS;
