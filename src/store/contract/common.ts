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
