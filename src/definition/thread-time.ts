import { existsSync, readFileSync } from "node:fs";

const SCHEDULER = "/proc/thread-self/schedstat";

const readScheduler = (): number => Number.parseInt(readFileSync(SCHEDULER, "latin1"), 10) / 1e6;

function processMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Processor time of this thread, where Linux tells it. That of the process includes the store's writer and the
 * collector's threads, which on a busy server outweigh the work that is being timed.
 */
export const threadMs: () => number =
  existsSync(SCHEDULER) && readScheduler() > 0 ? readScheduler : processMs;
