import type { StepItem } from "../../../../schemas/turn.js";

type Receipt = StepItem["receipt"];

/** What happened between one window of a turn and the next. */
export function eventsOf(before: Receipt, after: Receipt) {
  return {
    folded: Math.max(0, (after.folding?.calls ?? 0) - (before.folding?.calls ?? 0)),
    evicted: Math.max(0, after.history.dropped - before.history.dropped),
    brokenBy: after.cache.brokenBy,
  };
}
