import type { Claim } from "./contract/common.js";
import type { CalibrationStore, DefinitionStore } from "./contract/definitions.js";
import type { JobStore } from "./contract/jobs.js";
import type { KeyStore } from "./contract/keys.js";
import type { SessionStore } from "./contract/sessions.js";
import type { SubjectStore } from "./contract/subjects.js";
import type { TurnStore } from "./contract/turns.js";
import type { GatewayStore } from "./gateway/index.js";
import type { SearchStore } from "./search/index.js";
import type { UsageStore } from "./usage/index.js";

export type * from "./contract/common.js";
export type * from "./contract/definitions.js";
export type * from "./contract/jobs.js";
export type * from "./contract/keys.js";
export type * from "./contract/sessions.js";
export type * from "./contract/subjects.js";
export type * from "./contract/turn-list.js";
export type * from "./contract/turns.js";

/**
 * What the runtime needs of a database. Every method is atomic, and a write resolves only once it is
 * durable. A database that cannot be reached, or is locked or full, is the defect `store-unavailable`.
 *
 * Names (of apps, sessions, subjects, agents, tags) may be any string and come back the same. Fields
 * called `json` or `record` are JSON text that the store keeps byte for byte and never reads into.
 * Times are milliseconds since the epoch. Ids are made by the runtime and sort by time.
 */
export interface Store {
  /** Where it is, if opening it made it. The name may have been mistyped. */
  readonly madeAt?: string;
  readonly definitions: DefinitionStore;
  readonly turns: TurnStore;
  readonly sessions: SessionStore;
  readonly subjects: SubjectStore;
  readonly calibrations: CalibrationStore;
  readonly keys: KeyStore;
  readonly jobs: JobStore;
  readonly gateway: GatewayStore;
  readonly search: SearchStore;
  readonly usage: UsageStore;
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
