export const PROVIDER_FORMATS = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "gemini",
  "bedrock",
] as const;

export type ProviderFormat = (typeof PROVIDER_FORMATS)[number];
export type Format = ProviderFormat | "messages";

export interface Budget {
  readonly contextTokens?: number;
  readonly outputTokens?: number;
  readonly reserveTokens?: number;
  readonly memoryTokens?: number;
  readonly summaryTokens?: number;
}

/** What an app's defaults, an agent and a request can each set. The later one wins, key by key. */
export interface Settings {
  readonly format?: Format;
  readonly model?: string;
  readonly budget?: Budget;
  readonly layout?: "system" | "cache";
  readonly conversation?: "system" | "messages";
  readonly memoryWindow?: number;
}
