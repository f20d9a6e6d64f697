import type { Model } from "../core/model.js";

export interface Estimate {
  readonly inputTokens: number;
  readonly maxInputTokens: number;
}

/** A raw count with the calibration `factor`, and the same with the model's margin. */
export function estimate(raw: number, { margin }: Model, factor: number, hasTools = true): Estimate {
  const inputTokens = Math.round(raw * factor);
  const fixed = margin.tokens + (hasTools ? (margin.forTools ?? 0) : 0);
  return { inputTokens, maxInputTokens: Math.ceil(inputTokens * margin.ratio) + fixed };
}

/** The largest raw count whose `maxInputTokens` is within the limit. Negative where none is. */
export function rawLimit(limit: number, model: Model, factor: number, hasTools = true): number {
  const fits = (raw: number): boolean => estimate(raw, model, factor, hasTools).maxInputTokens <= limit;
  if (!fits(0)) return -1;
  let [low, high] = [0, Math.min(Math.ceil((limit + 1) / factor), Number.MAX_SAFE_INTEGER)];
  while (low < high) {
    const middle = high - Math.floor((high - low) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
