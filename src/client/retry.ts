const RETRIED_STATUSES = new Set([408, 429, 502, 503, 504]);
const FIRST_WAIT_MS = 200;
const LONGEST_BACKOFF_MS = 5_000;

/** `status` is absent where no answer came. */
export function mayRetry(status: number | undefined): boolean {
  return status === undefined || RETRIED_STATUSES.has(status);
}

/** How long to wait before the retry after `attempt` (from 0): never less than `Retry-After` asks. */
export function waitMs(attempt: number, retryAfter: string | undefined, now: number): number {
  // The jitter keeps callers that failed together from returning together.
  const backoff = Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
  if (retryAfter === undefined) return backoff;
  const asked = /^\d+(\.\d+)?$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return Math.max(asked || 0, backoff);
}
