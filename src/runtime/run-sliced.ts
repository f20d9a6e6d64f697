import type { Sliced } from "../../schemas/parse.js";
import { Pace } from "../tokens/pace.js";

/** Runs work that can be paused, letting other requests in between. Quick work is answered at once. */
export function runSliced<Result>(work: Sliced<Result>): Result | Promise<Result> {
  const pace = new Pace();
  for (;;) {
    const step = work.next();
    if (step.done) return afterAnyRest(pace, step.value);
    if (pace.isDue) return pace.rest().then(() => runSliced(work));
  }
}

/** Runs work that cannot be paused. Where it was long, other requests get their turn before the next stage. */
export function runStage<Result>(work: () => Result): Result | Promise<Result> {
  const pace = new Pace();
  return afterAnyRest(pace, work());
}

function afterAnyRest<Result>(pace: Pace, result: Result): Result | Promise<Result> {
  return pace.isOverdue ? pace.rest().then(() => result) : result;
}
