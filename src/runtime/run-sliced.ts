import { Pace } from "../base/pace.js";

/** Runs work that cannot be paused. Where it was long, other requests get their turn before the next stage. */
export function runStage<Result>(work: () => Result): Result | Promise<Result> {
  const pace = new Pace();
  return afterAnyRest(pace, work());
}

function afterAnyRest<Result>(pace: Pace, result: Result): Result | Promise<Result> {
  return pace.isOverdue ? pace.rest().then(() => result) : result;
}

export const withCountingBreaks = async <T>(work: () => T): Promise<T> => runStage(work);
