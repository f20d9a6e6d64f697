/** What a provider billed for a call. */
export interface Usage {
  /** The total, with those read from the cache and written to it. */
  readonly inputTokens: number;
  /** The total, reasoning included. */
  readonly outputTokens?: number;
  readonly cachedTokens?: number;
  readonly cacheWriteTokens?: number;
  /** Those of `cacheWriteTokens` that are kept for an hour. */
  readonly cacheWriteHourTokens?: number;
  readonly reasoningTokens?: number;
  readonly webSearches?: number;
}

/** US dollars for a million tokens. The cache costs as `input` does unless it has a price. */
export interface ModelPrices {
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
}

/** A figure that no call gave stays absent. */
export function sumUsage(calls: readonly Usage[]): Usage | undefined {
  if (calls.length <= 1) return calls[0];
  const sum: { -readonly [Key in keyof Usage]: number } = { inputTokens: 0 };
  for (const call of calls) {
    for (const [key, figure] of Object.entries(call) as [keyof Usage, number | undefined][]) {
      if (figure !== undefined) sum[key] = (sum[key] ?? 0) + figure;
    }
  }
  return sum;
}
