import { createContext, Script } from "node:vm";
import { threadMs } from "./thread-time.js";

/** Work ran past its time. */
export class OutOfTime extends Error {}

/** What is left of the time that several templates or checks share. */
export class Allowance {
  constructor(public msLeft: number) {}

  /**
   * Runs work that is known to be small, without the cost of a watchdog. It is never stopped, and a pause
   * of the machine or the garbage collector is not held against it.
   */
  runSmall<T>(work: () => T): T {
    if (this.msLeft <= 0) throw new OutOfTime();
    const started = performance.now();
    try {
      return work();
    } finally {
      this.msLeft -= Math.min(performance.now() - started, LONGEST_SMALL_WORK_MS);
    }
  }

  /**
   * Runs work under a watchdog, which stops it wherever it stands, even inside a regular expression, and
   * runs no `finally`. So it must change nothing outside itself. Only processor time counts: work that was
   * stopped while a busy machine kept it waiting is started again, so one run always has at least half
   * of the time.
   */
  run<T>(work: () => T): T {
    for (let waitMs = this.msLeft; this.msLeft > 0; waitMs *= 2) {
      const spent = stopwatch();
      const result = watch(work, waitMs);
      const ms = spent();
      if (result === STOPPED && ms < this.msLeft * FAIR_SHARE) continue;
      this.msLeft = result === STOPPED ? 0 : this.msLeft - ms;
      if (result !== STOPPED) return result;
    }
    throw new OutOfTime();
  }
}

const LONGEST_SMALL_WORK_MS = 5;
const FAIR_SHARE = 0.5;
const STOPPED = Symbol("stopped");

// Processor time may cover other threads, or move in steps, so the lesser of the two clocks is nearer.
function stopwatch(): () => number {
  const started = performance.now();
  const used = threadMs();
  return () => Math.min(performance.now() - started, threadMs() - used);
}

// The script is fixed. The vm module is used for its timeout alone, and no caller's text is run.
const runWork = new Script("work()");
const slot: { work?: () => unknown } = createContext({});

function watch<T>(work: () => T, ms: number): T | typeof STOPPED {
  slot.work = work;
  try {
    return runWork.runInContext(slot, { timeout: Math.ceil(ms) }) as T;
  } catch (error) {
    if ((error as { code?: string } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return STOPPED;
    throw error;
  } finally {
    slot.work = undefined;
  }
}

let shared: { allowance?: Allowance } | undefined;

/** Makes all the templates and schema checks that `work` runs share one time limit. */
export function shareTimeLimit<T>(work: () => T): T {
  if (shared) return work();
  shared = {};
  try {
    return work();
  } finally {
    shared = undefined;
  }
}

/** The allowance that is being shared, or else a new one. */
export function allowanceOf(ms: number): Allowance {
  return shared ? (shared.allowance ??= new Allowance(ms)) : new Allowance(ms);
}
