import type { Pausable } from "../../base/pace.js";
import type { ExchangeCut } from "./trim.js";

type Bounds = Pick<ExchangeCut, "dataTokens" | "textTokens">;

/** An exchange that is too large. */
export interface Oversized {
  readonly range: Pick<ExchangeCut, "firstSeq" | "throughSeq" | "leaveOutBefore">;
  /** Where each round of calls starts, oldest first. The newest is never left out. */
  readonly roundStarts: readonly number[];
  costWith(cut: ExchangeCut): Pausable<number>;
  /** Rounds are left out rather than cut texts to less than this. */
  readonly floor: Bounds;
  /** What holds even while results are cut. */
  readonly ceiling?: Bounds;
}

/**
 * The cut that keeps most within `room`: the largest results and arguments are cut first, then the longest
 * texts. Where nothing fits, it is the smallest that there is.
 */
export function* shrink(exchange: Oversized, room: number): Pausable<{ cut: ExchangeCut; fits: boolean }> {
  const { roundStarts, floor, ceiling } = exchange;
  function* fits(cut: ExchangeCut): Pausable<boolean> {
    const cost = yield* exchange.costWith(cut);
    yield;
    return cost <= room;
  }

  // Where no leaving out of rounds would make room for the newest one's attachments, those go, and not the rounds.
  const least = { ...exchange.range, ...floor, leaveOutBefore: roundStarts.at(-1) };
  const detaches = !(yield* fits(least)) && (yield* fits({ ...least, detached: true }));
  const range: ExchangeCut = detaches ? { ...exchange.range, detached: true } : exchange.range;

  const from = (round: number): ExchangeCut =>
    round === 0 ? range : { ...range, leaveOutBefore: roundStarts[round] };
  let [tooFew, enough] = [-1, Math.max(0, roundStarts.length - 1)];
  while (enough - tooFew > 1) {
    // Most exchanges need lose no round, so that is tried first.
    const middle = tooFew < 0 ? 0 : (tooFew + enough) >>> 1;
    if (yield* fits({ ...from(middle), ...floor })) enough = middle;
    else tooFew = middle;
  }

  const kept = { ...from(enough), ...ceiling };
  if (yield* fits(kept)) return { cut: kept, fits: true };
  const dataTokens = yield* largestBelow(room, (tokens) => fits({ ...kept, dataTokens: tokens }));
  if (dataTokens !== undefined) return { cut: { ...kept, dataTokens }, fits: true };
  const textTokens = yield* largestBelow(room, (tokens) =>
    fits({ ...kept, dataTokens: 0, textTokens: tokens }),
  );
  return { cut: { ...kept, dataTokens: 0, textTokens: textTokens ?? 0 }, fits: textTokens !== undefined };
}

// Each try renders the exchange, so the search stops this near.
const NEAR_ENOUGH = 1.03;

function* largestBelow(
  bound: number,
  fits: (tokens: number) => Pausable<boolean>,
): Pausable<number | undefined> {
  if (!(yield* fits(0))) return undefined;
  let [fitting, tooMany] = [0, bound + 1];
  while (tooMany > fitting * NEAR_ENOUGH + 1) {
    const middle = Math.max(fitting + 1, Math.floor(Math.sqrt(Math.max(fitting, 1) * tooMany)));
    if (yield* fits(middle)) fitting = middle;
    else tooMany = middle;
  }
  return fitting;
}
