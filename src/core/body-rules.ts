/** What a model, reached through one format, takes in a body. `schemas/model.ts` describes each rule. */
export interface BodyRules {
  readonly maxOutputTokens?: number;
  readonly reasons: boolean;
  readonly outputField: "max_completion_tokens" | "max_tokens";
  readonly hostCutsWindow: boolean;

  readonly order: "free" | "user-at-ends" | "reply-after-results" | "alternating";
  readonly prefill: boolean;
  /** Whether the provider holds calls that the window lacks. Only the gateway says so, for one window. */
  readonly unseenCalls?: boolean;
  readonly systemText: boolean;
  readonly systemMessages: boolean;
  readonly speakerNames: boolean;
  readonly blankText: boolean;
  readonly shortCallIds: boolean;
  readonly resultStatus: boolean;
  readonly mediaInResults: boolean;
  readonly mistralParts: boolean;

  readonly thinkingBound: boolean;
  readonly unsignedReasoning: boolean;
  readonly callSignatures: boolean;
  readonly needsReasoning: boolean;
  readonly pastReasoningFields: readonly string[];

  readonly cacheMarks: boolean;
  readonly cacheField: "cache_control" | "prompt_cache_breakpoint";
  readonly marksOnlyText: boolean;
  readonly cacheTtl: boolean;
  readonly minCachedTokens: number;

  readonly strictTools: "none" | "openai" | "claude";
  readonly forcedCalls: boolean;
  readonly reasonsWithTools: boolean;
  readonly unicodePatterns: boolean;
  readonly anyPropertyName: boolean;

  readonly maxTools?: number;
  readonly maxCalls?: number;
  readonly maxImages?: number;
  readonly maxDocuments?: number;
  readonly maxVideos?: number;
  readonly maxBodyBytes?: number;
  readonly maxImageBytes?: number;
  readonly maxDocumentBytes?: number;
  readonly maxImageSide?: number;
  readonly manyImages?: { readonly over: number; readonly maxSide: number };
}

/** The older way to state four of the rules, for Gemini and Bedrock. */
export const TRAITS = {
  "cache-marks": "cacheMarks",
  "call-signatures": "callSignatures",
  "result-status": "resultStatus",
  "media-in-results": "mediaInResults",
} as const;

/** What a definition's row says of a model's bodies. */
export interface OwnRules {
  readonly like?: string;
  readonly contextTokens?: number;
  readonly traits?: readonly (keyof typeof TRAITS)[];
  readonly body?: Partial<BodyRules>;
}
