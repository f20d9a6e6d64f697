import type { ReceiptHead } from "../../core/receipt.js";
import type { Usage } from "../../core/usage.js";
import { rulesOf } from "../../providers/rules/index.js";
import { costOf } from "../../tokens/prices.js";
import type { Plan } from "../../window/plan.js";

/** A window, as far as the bill for its input depends on it. */
export interface SentWindow {
  readonly plan: Pick<Plan, "model" | "target" | "settings">;
  readonly receipt: Pick<ReceiptHead, "inputTokens" | "cache">;
  readonly at: number;
  /** When the window was sent whose start it repeats. Unless given, the cache is taken to hold it still. */
  readonly previousAt?: number;
}

const MINUTE = 60_000;
// Providers that cache unasked do so from about this length.
const LEAST_CACHED_UNASKED = 1024;

/** The input that a provider can be expected to bill, were it to cache all that it may. */
export function expectedUsage({ plan, receipt, at, previousAt = at }: SentWindow): Usage {
  const { inputTokens, cache } = receipt;
  const { cacheMarks, cacheTtl, minCachedTokens } = rulesOf(plan.model);
  if (cacheMarks && plan.target.layout !== "cache") return { inputTokens };

  const least = cacheMarks ? minCachedTokens : LEAST_CACHED_UNASKED;
  const forAnHour = cacheTtl && plan.settings.cacheTtl === "1h";
  const isKept = at - previousAt <= (forAnHour ? 60 : 5) * MINUTE;
  const cachedTokens = isKept && cache.reusedTokens >= least ? cache.reusedTokens : 0;
  const cacheWriteTokens = cacheMarks && inputTokens >= least ? inputTokens - cachedTokens : 0;
  return {
    inputTokens,
    cachedTokens,
    cacheWriteTokens,
    cacheWriteHourTokens: forAnHour ? cacheWriteTokens : 0,
  };
}

/** In US dollars. Nothing where one of the windows has no price. */
export function inputCost(windows: readonly SentWindow[]): number | undefined {
  let sum = 0;
  for (const window of windows) {
    const cost = costOf(expectedUsage(window), window.plan.model, window.at);
    if (cost === undefined) return undefined;
    sum += cost;
  }
  return sum;
}
