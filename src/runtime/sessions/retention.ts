import { setTimeout as sleep } from "node:timers/promises";
import type { Runtime } from "../runtime.js";

export interface RetentionOptions {
  /** Windows, and sessions left idle, go at this age. Without it, only spent idempotency keys do. */
  readonly maxAgeMs?: number;
  /** Told of a sweep that failed. The next one takes up its work. */
  readonly onError: (error: unknown) => void;
  readonly intervalMs?: number;
}

export interface Retention {
  /** Resolves once the batch in hand is done, so that the store can then be closed. */
  stop(): Promise<void>;
}

const LONGEST_INTERVAL_MS = 60_000;
const SHORTEST_INTERVAL_MS = 1_000;

/** Sweeps now, and then at intervals. Replicas may each do so. */
export function startRetention(runtime: Runtime, options: RetentionOptions): Retention {
  const { maxAgeMs, onError } = options;
  const intervalMs =
    options.intervalMs ?? Math.max(SHORTEST_INTERVAL_MS, Math.min(maxAgeMs ?? Infinity, LONGEST_INTERVAL_MS));
  const stopping = new AbortController();

  async function expireBatch(): Promise<boolean> {
    const now = runtime.now();
    try {
      return await runtime.store.expire({ now, before: maxAgeMs === undefined ? undefined : now - maxAgeMs });
    } catch (error) {
      onError(error);
      return false;
    }
  }

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      const started = performance.now();
      const more = await expireBatch();
      // Resting as long as the batch took leaves turns at least half of the store's time.
      await rest(more ? performance.now() - started : intervalMs, stopping.signal);
    }
  }

  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}

async function rest(ms: number, signal: AbortSignal): Promise<void> {
  try {
    await sleep(ms, undefined, { signal, ref: false });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
