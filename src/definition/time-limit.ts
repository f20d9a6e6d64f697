import { existsSync, readFileSync } from "node:fs";
import { createContext, Script } from "node:vm";

/** Work ran past its time. */
export class OutOfTime extends Error {}

// The script is fixed. The vm module is used for its timeout alone, and no caller's text is run.
const runWork = new Script("work()");
const slot: { work?: () => unknown } = createContext({});

// The watchdog goes by the wall clock, which is always a little ahead of processor time.
const HEAD_START = 1.15;
// A second try holds others up for twice as long, so work that had most of its time gets none.
const FAIR_SHARE = 2 / 3;

/**
 * Stops work once it has had `ms` of processor time, wherever it stands, even inside a regular expression.
 * No `finally` is run, so it must change nothing outside itself. Where a busy machine kept it waiting
 * for much of that time, it gets another try. An app's own functions never run here.
 */
export function withinTime<T>(ms: number, work: () => T): T {
  for (let waitMs = HEAD_START * ms; ; waitMs *= 2) {
    const before = threadMs();
    slot.work = work;
    try {
      return runWork.runInContext(slot, { timeout: Math.ceil(waitMs) }) as T;
    } catch (error) {
      if ((error as { code?: string } | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      if (threadMs() - before >= FAIR_SHARE * ms) throw new OutOfTime();
    } finally {
      slot.work = undefined;
    }
  }
}

const SCHEDULER = "/proc/thread-self/schedstat";
const schedulerMs = (): number => Number.parseInt(readFileSync(SCHEDULER, "latin1"), 10) / 1e6;

// The time of the process includes the store's writer and the collector's threads, so Linux is asked first.
const threadMs =
  existsSync(SCHEDULER) && schedulerMs() > 0 ? schedulerMs : () => process.cpuUsage().user / 1000;
