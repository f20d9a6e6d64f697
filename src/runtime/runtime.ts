import type { Limits } from "../core/limits.js";
import type { Store } from "../store/store.js";

/** What every use case is handed. */
export interface Runtime {
  readonly store: Store;
  readonly limits: Limits;
  /** Milliseconds since the epoch. */
  now(): number;
  /** An id that sorts after all made before it. */
  newId(): string;
}

/** What a use case knows of a call beyond its request. */
export interface Call {
  /** The one app that the caller may touch. Another app's turn is then `not-found`. */
  readonly onlyApp?: string;
  readonly idempotencyKey?: string;
  readonly traceparent?: string;
}
