import type { BodyRules } from "../../core/body-rules.js";
import type { ProviderFormat } from "../../core/settings.js";

/** Rules for the models that meet all of its conditions. */
export interface RulesRow extends Partial<BodyRules> {
  readonly through?: readonly ProviderFormat[];
  /** Sought at the start of a word of `Model.words`. */
  readonly match?: RegExp;
  /** Sought in the name as it was written, whose form can tell the host. */
  readonly name?: RegExp;
  /** Only for a name that the model table lacks, or no name. */
  readonly unknown?: true;
}

export const USUAL_RULES: BodyRules = {
  reasons: false,
  outputField: "max_completion_tokens",
  hostCutsWindow: false,
  order: "user-at-ends",
  prefill: false,
  systemText: true,
  systemMessages: false,
  speakerNames: false,
  blankText: false,
  shortCallIds: false,
  resultStatus: false,
  mediaInResults: false,
  mistralParts: false,
  thinkingBound: false,
  unsignedReasoning: true,
  callSignatures: false,
  needsReasoning: false,
  pastReasoningFields: [],
  cacheMarks: false,
  cacheField: "cache_control",
  marksOnlyText: false,
  cacheTtl: false,
  minCachedTokens: 0,
  strictTools: "none",
  forcedCalls: true,
  reasonsWithTools: true,
  unicodePatterns: true,
  anyPropertyName: true,
};

const MB = 1_000_000;
const MIB = 1024 * 1024;

const CHAT = ["openai-chat"] as const;
const OPENAI = ["openai-chat", "openai-responses"] as const;
const BEDROCK = ["bedrock"] as const;
const GEMINI = ["gemini"] as const;

const claude = (versions: string): RegExp => new RegExp(`claude-([a-z]+-)?(${versions})\\b`);
const GPT_5_6_ON = /gpt-(5-([6-9]|\d\d)|[6-9])\b/;
const GEMINI_3_ON = /gemini(?!-(1-5|2-[05]))/;
const MISTRAL = /(mis|mix|pix|minis|magis|dev|code|vox)s?tral/;
// "qwen3:8b" and "llama3.2", but not Bedrock's "…-v1:0" or OpenRouter's "vendor/model:free".
const OLLAMA = /^(ollama(_chat)?\/|hf\.co\/|[^/:]+:(?!\d+$)[\w.-]+$|(llama|qwen|gemma|phi)\d(\.\d|n)?$)/i;

const CLAUDE = {
  cacheMarks: true,
  cacheTtl: true,
  minCachedTokens: 1024,
  unsignedReasoning: false,
  maxImages: 100,
  maxImageSide: 8000,
  // The limit is 10 MiB of base64.
  maxImageBytes: 7.5 * MIB,
  manyImages: { over: 20, maxSide: 2000 },
  maxBodyBytes: 32 * MB,
} as const;

const RICH_RESULTS = { resultStatus: true, mediaInResults: true } as const;

/** Every row that applies is laid over `USUAL_RULES`, in order. */
export const RULES_TABLE: readonly RulesRow[] = [
  {
    through: OPENAI,
    order: "free",
    blankText: true,
    systemMessages: true,
    strictTools: "openai",
    unicodePatterns: false,
    maxImages: 1500,
    maxBodyBytes: 512 * MB,
  },
  { through: CHAT, speakerNames: true, maxTools: 128, maxCalls: 128 },
  { through: ["openai-responses"], mediaInResults: true },
  { through: ["anthropic"], ...CLAUDE, ...RICH_RESULTS, strictTools: "claude", anyPropertyName: false },
  {
    through: GEMINI,
    maxTools: 512,
    maxImages: 3000,
    maxVideos: 10,
    maxBodyBytes: 100 * MB,
  },

  { match: /gpt-(3-?5|4-(turbo|1106|0125|vision)|4o-2024-05-13)/, maxOutputTokens: 4096 },
  { match: /gpt-4(-0314|-0613)?$/, maxOutputTokens: 8192 },
  { match: /(chat)?gpt-(4o(?!-2024-05-13)|4-5\b)/, maxOutputTokens: 16_384 },
  { match: /gpt-4-1\b/, maxOutputTokens: 32_768 },
  { match: /gpt-[5-9]\b/, reasons: true, maxOutputTokens: 128_000 },
  { match: /gpt-5-pro/, maxOutputTokens: 272_000 },
  { match: /gpt-5(-\d)?-chat/, reasons: false, maxOutputTokens: 16_384 },
  { match: /o[134]\b|codex-mini-latest/, reasons: true, maxOutputTokens: 100_000 },
  { match: /o1-(mini|preview)/, systemText: false, systemMessages: false, maxOutputTokens: 65_536 },
  { match: /o1-preview/, maxOutputTokens: 32_768 },
  { match: GPT_5_6_ON, through: OPENAI, cacheMarks: true, cacheField: "prompt_cache_breakpoint" },
  { match: GPT_5_6_ON, through: CHAT, reasonsWithTools: false },

  { match: /claude/, ...CLAUDE },
  { match: /claude/, through: BEDROCK, ...RICH_RESULTS, strictTools: "claude", anyPropertyName: false },
  { match: claude("3|4(?!-[5-9]\\b)|v?2|instant"), through: ["anthropic", "bedrock"], strictTools: "none" },
  { match: claude("3|4(?!-[5-9]\\b)"), through: BEDROCK, cacheTtl: false },
  { match: claude("3(?!-7|-5-haiku)|v?2|instant"), through: BEDROCK, cacheMarks: false },
  { match: /claude-3-(haiku|sonnet|opus)/, maxOutputTokens: 4096 },
  { match: claude("3-5"), maxOutputTokens: 8192 },
  { match: claude("3-7|4"), maxOutputTokens: 64_000 },
  { match: /claude-(opus-4|4(-1)?-opus)\b(?!-[5-9]\b)/, maxOutputTokens: 32_000 },
  { match: claude("4-[6-9]|[5-9]"), maxOutputTokens: 128_000, maxImages: 600 },
  { match: claude("4-[89]|[5-9]"), through: ["anthropic"], systemMessages: true },
  { match: claude("[5-9]"), reasons: true, minCachedTokens: 512 },
  { match: /claude-sonnet-5\b(?!-[1-9]\b)/, minCachedTokens: 1024, systemMessages: false },
  { match: /claude-(3-(5-)?haiku|opus-4-7)/, minCachedTokens: 2048 },
  { match: /claude-(haiku-4-5|opus-4-[56])\b/, minCachedTokens: 4096 },
  { match: claude("5-[1-9]|[6-9]"), thinkingBound: true, forcedCalls: false },
  { match: /claude-haiku-5/, forcedCalls: true },

  { match: /gemini-(1-5|2-0)/, maxOutputTokens: 8192 },
  { match: /gemini(?!-(1-5|2-0))/, reasons: true },
  { match: /gemini-(2-5|3\b|[a-z-]+-latest)/, maxOutputTokens: 65_536 },
  { match: /gemini-.*image/, maxOutputTokens: 32_768 },
  { match: GEMINI_3_ON, callSignatures: true, pastReasoningFields: ["extra_content", "reasoning_details"] },
  { match: GEMINI_3_ON, through: GEMINI, mediaInResults: true },
  { match: /gemma-?[23]/, through: GEMINI, systemText: false, maxOutputTokens: 8192 },

  {
    through: BEDROCK,
    order: "alternating",
    maxImages: 20,
    maxImageSide: 8000,
    maxImageBytes: 3.75 * MIB,
    maxDocuments: 5,
    maxDocumentBytes: 4.5 * MIB,
    maxBodyBytes: 20 * MB,
  },
  { match: /claude-([a-z]+-)?[4-9]\b|nova-/, through: BEDROCK, maxDocumentBytes: undefined },
  {
    match: /nova-(2\b|premier|micro|lite|pro)/,
    through: BEDROCK,
    ...RICH_RESULTS,
    cacheMarks: true,
    marksOnlyText: true,
    unsignedReasoning: false,
    maxVideos: 1,
  },
  { match: /nova-(micro|lite|pro)/, maxOutputTokens: 10_000 },
  { match: /nova-2\b/, maxOutputTokens: 64_000 },
  { match: /llama/, through: BEDROCK, forcedCalls: false, maxOutputTokens: 8192 },
  // A name that nobody knows, such as an inference profile's, may stand for the newest Claude.
  { unknown: true, through: ["anthropic", "bedrock"], thinkingBound: true, anyPropertyName: false },

  { match: /gpt-oss|qwq|qwen-?3(?!-coder|.*instruct)|magistral|grok-[4-9]|minimax-m/, reasons: true },
  { match: /deepseek-r1|glm-(4-[5-9]|[5-9])|kimi-k(2-[5-9]|[3-9])|thinking/, reasons: true },
  { match: /deepseek-(chat|v3-2)/, pastReasoningFields: ["reasoning_content"] },
  {
    match: /deepseek-(reasoner|flash|pro|v[4-9])/,
    reasons: true,
    needsReasoning: true,
    pastReasoningFields: ["reasoning_content"],
  },
  { match: /deepseek-reasoner/, maxOutputTokens: 65_536 },
  { match: /deepseek-(flash|v4)/, maxOutputTokens: 384_000 },
  {
    match: MISTRAL,
    through: CHAT,
    outputField: "max_tokens",
    order: "reply-after-results",
    shortCallIds: true,
    blankText: false,
    speakerNames: false,
    systemMessages: false,
  },
  // Only Mistral's own API, whose names have no vendor or tag, has parts of its own.
  { match: MISTRAL, name: /^[^/:]+$/, through: CHAT, mistralParts: true, maxImages: 8 },
  { name: OLLAMA, through: OPENAI, outputField: "max_tokens", hostCutsWindow: true },
];
