import { setTimeout as sleep } from "node:timers/promises";

export interface Background {
  /** Resolves once the work in hand is done, so that the store can then be closed. */
  stop(): Promise<void>;
}

/** Told of work that failed. It will be tried again. */
export type OnError = (error: unknown) => void;

// So that an outage does not fill the log.
const REST_AFTER_ERROR_MS = 1000;

/** Does a batch of work now, and then at intervals. A batch that answers true has left more to do. */
export function repeat(
  batch: () => Promise<boolean | void>,
  intervalMs: number,
  onError: OnError,
): Background {
  const stopping = new AbortController();
  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      const started = performance.now();
      const restMs = await batch().then(
        // Resting as long as the batch took leaves turns at least half of the store's time.
        (more) => (more ? performance.now() - started : intervalMs),
        (error: unknown) => (onError(error), Math.max(intervalMs, REST_AFTER_ERROR_MS)),
      );
      await rest(restMs, stopping.signal);
    }
  }
  const running = run();
  return { stop: () => (stopping.abort(), running) };
}

/** Ends early at the signal, and keeps no process alive. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal, ref: false }).catch(() => {});
}
