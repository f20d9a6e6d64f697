import type { Sliced } from "../../schemas/parse.js";
import { letOthersRun } from "../tokens/let-others-run.js";

const SLICE_MS = 8;

/** Runs work that can be paused, letting other requests in between. Quick work is answered at once. */
export function runSliced<Result>(work: Sliced<Result>): Result | Promise<Result> {
  const until = performance.now() + SLICE_MS;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() > until) return finishLater(work);
  }
}

async function finishLater<Result>(work: Sliced<Result>): Promise<Result> {
  await letOthersRun();
  return runSliced(work);
}
