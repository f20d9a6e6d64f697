import type { SummaryDraft } from "./assemble.js";
import type { Exchange } from "./exchange.js";
import { fit, type FitInput, type Fitted, isOverflow } from "./fit.js";
import type { Overflow } from "./overflow.js";

// An eviction costs a cache miss on all the history that stays, so it frees enough to be rare, and no
// more than keeps the window about four fifths full on average.
const FULL_AFTER_EVICTION = 0.64;
const HISTORY_ROOM_KEPT = 0.5;

/** What a window may cost after an eviction, given what all but its history costs. */
export function evictionTarget(limit: number, rest: number): number {
  return Math.floor(Math.max(limit * FULL_AFTER_EVICTION, rest + (limit - rest) * HISTORY_ROOM_KEPT));
}

/** Where the history of a session's last window began, and the summary that it held. */
export interface CutPoint {
  readonly fromSeq: number;
  readonly summary?: SummaryDraft;
}

/**
 * The cache layout in a session. The cut point and the summary stay as they were for as long as all after
 * them fits. Then the cut point moves a long way at once, and the latest summary takes effect.
 */
export function fitFromCutPoint<E extends Exchange>(
  input: FitInput<E>,
  { fromSeq, summary }: CutPoint,
): (Fitted<E> & { readonly evicted: boolean }) | Overflow {
  const steady = fit({ ...input, fromSeq, summary });
  if (isOverflow(steady)) return steady;
  if (!steady.stoppedBy) return { ...steady, evicted: false };

  // Only the bound that was reached is lowered: a full memoryWindow says nothing of tokens.
  const olderUpTo = {
    tokens: (rest: number) =>
      steady.stoppedBy === "window-limit" ? evictionTarget(input.limit, rest) : Infinity,
    messages: steady.stoppedBy === "memory-window" ? halfOf(input.memoryWindow) : Infinity,
  };
  const evicted = fit({ ...input, fromSeq, olderUpTo });
  return isOverflow(evicted) ? evicted : { ...evicted, evicted: true };
}

/**
 * The cache layout with no session to remember a cut point. History may begin only at marks that are laid at
 * even distances from the conversation's start, so each turn derives the same one until it no longer fits.
 */
export function fitFromMarks<E extends Exchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const { past, memoryWindow } = input;
  const fullest = fitWithSteadyContext({ ...input, memoryWindow: undefined });
  if (isOverflow(fullest)) return fullest;

  let fromSeq = 1;
  if (fullest.stoppedBy) {
    const stride = input.limit - evictionTarget(input.limit, input.frame + fullest.spend.system);
    fromSeq = markAtOrAfter(past.exchanges, past.length - fullest.history.kept + 1, stride, past.cost);
  }
  if (memoryWindow !== undefined && past.length - (fullest.history.summarised ?? 0) > memoryWindow) {
    const size = (exchange: E): number => exchange.messages.length;
    const mark = markAtOrAfter(past.exchanges, past.length - memoryWindow + 1, halfOf(memoryWindow), size);
    fromSeq = Math.max(fromSeq, mark);
  }
  return fromSeq === 1 && memoryWindow === undefined ? fullest : fit({ ...input, fromSeq });
}

// Documents differ in size from turn to turn. Their room is rounded up to this share of what the system text
// leaves, or a turn with short ones would bring back the history that the turn before it evicted.
const CONTEXT_ROUNDED_TO = 0.25;

function fitWithSteadyContext<E extends Exchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const fitted = fit(input);
  if (isOverflow(fitted) || input.draft.documents.length === 0) return fitted;
  const { system, context } = fitted.spend;
  const step = Math.ceil((input.limit - input.frame - system) * CONTEXT_ROUNDED_TO);
  const unused = Math.ceil(context / step) * step - context;
  return fit({ ...input, olderUpTo: { tokens: () => input.limit - unused, messages: Infinity } });
}

/** The first exchange from `seq` on that begins a new stride, or `seq` itself where none does. */
function markAtOrAfter<E extends Exchange>(
  exchanges: readonly E[],
  seq: number,
  stride: number,
  size: (exchange: E) => number,
): number {
  let distance = 0;
  let strides = -1;
  for (const exchange of exchanges) {
    const reached = Math.floor(distance / Math.max(1, stride));
    if (reached > strides && exchange.firstSeq >= seq) return exchange.firstSeq;
    strides = reached;
    distance += size(exchange);
  }
  return seq;
}

function halfOf(memoryWindow = Infinity): number {
  return Math.ceil(memoryWindow / 2);
}
