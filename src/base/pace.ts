import { setImmediate, setTimeout as sleep } from "node:timers/promises";

const SLICE_MS = 10;

// A small turn is read, looks up its session, and posts its write in as many turns of the event loop.
const TURNS_OF_THE_LOOP = 3;

// After a stretch this long, the turns that waited get the time to hear from the disk too. Otherwise they
// would wait out the next stretch as well.
const LONG_STRETCH_MS = 30;
const LONG_REST_MS = 15;

let lastInLine: Promise<void> = Promise.resolve();

/**
 * A break in long work. With a shorter one, a small turn would wait out a slice of that work at each stage. All
 * long work stands in one line, so however much of it there is, only one slice runs between two breaks.
 */
export function letOthersRun(restMs = 0): Promise<void> {
  return (lastInLine = lastInLine.then(async () => {
    if (restMs > 0) await sleep(restMs);
    for (let turn = 0; turn < TURNS_OF_THE_LOOP; turn++) await setImmediate();
  }));
}

/** Work that can be paused at each `yield`. Its result never depends on where it was. */
export type Pausable<Result> = Generator<void, Result, void>;

/** Runs work, with a break for other requests whenever it has held the thread for a slice. */
export async function paced<Result>(work: Pausable<Result>): Promise<Result> {
  for (let since = performance.now(); ;) {
    const step = work.next();
    const workedMs = performance.now() - since;
    if (workedMs > (step.done ? LONG_STRETCH_MS : SLICE_MS)) {
      await letOthersRun(workedMs > LONG_STRETCH_MS ? LONG_REST_MS : 0);
      since = performance.now();
    }
    if (step.done) return step.value;
  }
}

/** Runs work with no break, for a caller that cannot wait. */
export function runWhole<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
