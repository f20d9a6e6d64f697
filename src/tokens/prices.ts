import { createRequire } from "node:module";
import type { Model } from "../core/model.js";
import type { Usage } from "../core/usage.js";

type Library = typeof import("@pydantic/genai-prices");

// Its table takes some 20 MB, so it is loaded for the first call that needs a price.
let library: Library | undefined;

// As in `us.anthropic.claude-sonnet-4-5-20250929-v1:0`.
const BEDROCK_ID = /^[a-z-]+\.[a-z]/;

/** In US dollars, at the prices of that time. Nothing where they are not known, or the parts exceed the whole. */
export function costOf(usage: Usage, { name, format, prices }: Model, at: number): number | undefined {
  const { inputTokens, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const fresh = inputTokens - cachedTokens - cacheWriteTokens;
  if (name === undefined || fresh < 0) return undefined;
  if (prices) {
    const { input, output, cacheRead = input, cacheWrite = input } = prices;
    return (
      (fresh * input + cachedTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6
    );
  }

  const billed = {
    input_tokens: inputTokens,
    cache_read_tokens: cachedTokens,
    cache_write_tokens: cacheWriteTokens,
    cache_write_1h_tokens: Math.min(usage.cacheWriteHourTokens ?? 0, cacheWriteTokens),
    output_tokens: outputTokens,
    output_reasoning_tokens: Math.min(usage.reasoningTokens ?? 0, outputTokens),
    web_searches: usage.webSearches,
  };
  library ??= createRequire(import.meta.url)("@pydantic/genai-prices") as Library;
  // Any other path before a name, such as `openai/`, is a reseller's, whose prices are its own.
  const id = name.replace(/^(arn:.*|(.*\/)?models)\//, "");
  const maker =
    library.findProvider({ modelId: id })?.id ?? (format.startsWith("openai") ? "openai" : undefined);
  const providerId = format === "bedrock" || BEDROCK_ID.test(id) ? "aws" : maker;
  return library.calcPrice(billed, id, { providerId, timestamp: new Date(at) })?.total_price;
}
