import { type Background, type OnError, repeat } from "../background/repeat.js";
import type { Runtime } from "../runtime.js";

export interface RetentionOptions {
  /** Windows, and sessions left idle, go at this age. Without it, only spent idempotency keys do. */
  readonly maxAgeMs?: number;
  readonly onError: OnError;
  readonly intervalMs?: number;
}

const LONGEST_INTERVAL_MS = 60_000;
const SHORTEST_INTERVAL_MS = 1_000;

export function startRetention(
  runtime: Runtime,
  { maxAgeMs, onError, intervalMs }: RetentionOptions,
): Background {
  const usualMs = Math.max(SHORTEST_INTERVAL_MS, Math.min(maxAgeMs ?? Infinity, LONGEST_INTERVAL_MS));
  function expireBatch(): Promise<boolean> {
    const now = runtime.now();
    return runtime.store.expire({ now, before: maxAgeMs === undefined ? undefined : now - maxAgeMs });
  }
  return repeat(expireBatch, intervalMs ?? usualMs, onError);
}
