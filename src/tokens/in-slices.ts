import type { Pausable } from "../base/pace.js";
import type { Count } from "../core/message.js";
import { isOneSlice, slicesOf } from "./slices.js";

/** Counts a long text's slices, with a pause after each. They are cached, so the whole is then quick to count. */
export function* countAhead(count: Count, text: string): Pausable<void> {
  if (isOneSlice(text)) return;
  for (const slice of slicesOf(text)) {
    count(slice);
    yield;
  }
}

export function* countInSlices(count: Count, text: string): Pausable<number> {
  yield* countAhead(count, text);
  return count(text);
}

const CHARS_AT_ONCE = 16_000;

/**
 * `price(count)`, for a pure walk that cannot pause. Past the first few thousand characters its texts are only
 * noted. They are then counted with pauses, and a second walk adds them up.
 */
export function* priceInSlices<Price>(count: Count, price: (count: Count) => Price): Pausable<Price> {
  const counted = new Map<string, number>();
  let chars = 0;
  const total = price((text) => {
    if ((chars += text.length) <= CHARS_AT_ONCE) return count(text);
    counted.set(text, 0);
    return text.length;
  });
  if (counted.size === 0) return total;
  for (const text of counted.keys()) {
    yield;
    counted.set(text, yield* countInSlices(count, text));
  }
  return price((text) => counted.get(text) ?? count(text));
}
