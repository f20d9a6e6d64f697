import { fit, type FitInput, type Fitted, isOverflow } from "../fit.js";
import type { PricedExchange } from "../history.js";
import type { Overflow } from "../overflow.js";
import type { Layout } from "./layout.js";

/** What changes each turn follows the history, and history is evicted in rare, large steps. */
export const cacheLayout: Layout = {
  name: "cache",
  holdsStart: true,
  marksCache: true,
  fit(input, waiting) {
    const fitted = input.past.fromSeq === undefined ? fitFromMarks(input) : fitFromStart(input, waiting);
    if (isOverflow(fitted) || fitted.history.dropped === 0) return fitted;
    return { ...fitted, history: { ...fitted.history, reason: "eviction" } };
  },
};

// An eviction costs a cache miss on all the history that stays, so it frees enough to be rare, and no
// more than keeps the window about four fifths full on average.
const FULL_AFTER_EVICTION = 0.64;
const HISTORY_ROOM_KEPT = 0.5;

/** What a window may cost after an eviction, given what all but its history costs. */
function evictionTarget(limit: number, rest: number): number {
  return Math.floor(Math.max(limit * FULL_AFTER_EVICTION, rest + (limit - rest) * HISTORY_ROOM_KEPT));
}

/** The history starts where it did for as long as all after that fits. Then it moves a long way at once. */
function fitFromStart<E extends PricedExchange>(
  input: FitInput<E>,
  waiting: Partial<FitInput<E>>,
): Fitted<E> | Overflow {
  const steady = fit(input);
  if (isOverflow(steady) || !steady.stoppedBy) return steady;

  // Only the bound that was reached is lowered: a full memoryWindow says nothing of tokens.
  const olderUpTo = {
    tokens: (rest: number) =>
      steady.stoppedBy === "window-limit" ? evictionTarget(input.limit, rest) : Infinity,
    messages: steady.stoppedBy === "memory-window" ? halfOf(input.past.memoryWindow) : Infinity,
  };
  return fit({ ...input, ...waiting, olderUpTo });
}

/**
 * With no session to remember a start, history may begin only at marks that are laid at even distances from
 * the conversation's first message. So each turn derives the same one, until it no longer fits.
 */
function fitFromMarks<E extends PricedExchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const { past } = input;
  const { exchanges, length, memoryWindow } = past;
  const fullest = fitWithSteadyContext({ ...input, past: { ...past, memoryWindow: undefined } });
  if (isOverflow(fullest)) return fullest;

  let fromSeq = 1;
  if (fullest.stoppedBy) {
    const stride = input.limit - evictionTarget(input.limit, input.frame + fullest.spend.system);
    fromSeq = markAtOrAfter(exchanges, length - fullest.history.kept + 1, stride, ({ cost }) => cost);
  }
  if (memoryWindow !== undefined && length - (fullest.history.summarised ?? 0) > memoryWindow) {
    const size = (exchange: E): number => exchange.messages.length;
    fromSeq = Math.max(
      fromSeq,
      markAtOrAfter(exchanges, length - memoryWindow + 1, halfOf(memoryWindow), size),
    );
  }
  return fromSeq === 1 && memoryWindow === undefined
    ? fullest
    : fit({ ...input, past: { ...past, fromSeq } });
}

// Documents and recall differ in size from turn to turn. Their room is rounded up to this share of what the system text
// leaves, or a turn with short ones would bring back the history that the turn before it evicted.
const CONTEXT_ROUNDED_TO = 0.25;

function fitWithSteadyContext<E extends PricedExchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const fitted = fit(input);
  if (isOverflow(fitted) || !input.sections.some(({ kind }) => kind === "doc.*" || kind === "recall"))
    return fitted;
  const { system, context } = fitted.spend;
  const step = Math.ceil((input.limit - input.frame - system) * CONTEXT_ROUNDED_TO);
  const unused = Math.ceil(context / step) * step - context;
  return fit({ ...input, olderUpTo: { tokens: () => input.limit - unused, messages: Infinity } });
}

/** The first exchange from `seq` on that begins a new stride, or `seq` itself where none does. */
function markAtOrAfter<E extends PricedExchange>(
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
