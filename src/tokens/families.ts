import type { Framing, Model } from "../core/model.js";
import type { ProviderFormat } from "../core/settings.js";
import type { ImageRule, MediaPrices } from "./media.js";
import { VOCABULARIES } from "./vocabularies.js";

/** How a model differs from its family. */
export interface Changes extends Partial<Omit<Family, "framing" | "media">> {
  readonly framing?: Partial<Framing>;
  readonly image?: ImageRule;
}

/** How a family of models is counted. The model table says which names belong to it. */
export interface Family extends Omit<Model, "name" | "words" | "row" | "known" | "mediaTokens"> {
  readonly media: MediaPrices;
  /** Further changes where the model is reached through this format. */
  readonly through?: Partial<Record<ProviderFormat, Changes>>;
}

const UNFRAMED: Framing = {
  request: 0,
  system: 0,
  message: 0,
  leadIn: 0,
  toolForm: "json",
  toolPreamble: 0,
  forcedCall: 0,
  tool: 0,
  call: 0,
  result: 0,
  namesResults: false,
  parallel: { group: 0, call: 0 },
  switches: {},
};

export const GPT: Family = {
  format: "openai-chat",
  contextTokens: 128_000,
  tokenizer: "o200k_base",
  textRatio: 1,
  framing: {
    ...UNFRAMED,
    request: 3,
    system: 4,
    message: 4,
    toolForm: "typescript",
    toolPreamble: 12,
    call: 7,
    result: 6,
    namesResults: true,
    parallel: { group: 12, call: 2 },
    answerSchema: 7,
  },
  margin: { ratio: 1.02, tokens: 10 },
  media: { image: { by: "tiles", base: 85, tile: 170 }, page: 1500 },
};

/** The o series and GPT-5. Through Chat, tools come with instructions for calling several at once. */
export const GPT_REASONING: Family = {
  ...GPT,
  framing: { ...GPT.framing, request: 2, toolPreamble: 93, call: 9, result: 8 },
  media: { ...GPT.media, image: { by: "tiles", base: 75, tile: 150 } },
};

/** Claude up to 4.6. Anthropic publishes the size of each model's tool preamble. */
export const CLAUDE: Family = {
  format: "anthropic",
  contextTokens: 200_000,
  tokenizer: "o200k_base",
  textRatio: 1.07,
  vocabulary: VOCABULARIES.claude,
  framing: {
    ...UNFRAMED,
    request: 4,
    message: 3,
    leadIn: 12,
    toolPreamble: 496,
    tool: 2,
    forcedCall: 92,
    call: 24,
    result: 18,
    member: 17,
    parallel: { group: 0, call: 8 },
    switches: { thinking: 29, adaptiveThinking: 17, taskBudget: 36 },
    answerSchema: 130,
  },
  // Hosts of this format give Claude a schema for its answer as a tool.
  through: { "openai-chat": { framing: { answerSchema: 560 } } },
  margin: { ratio: 1.18, tokens: 10 },
  media: { image: { by: "patches", side: 28, most: 1600, each: 1.05 }, page: 2500 },
};

/** From Opus 4.7 on. The vocabulary splits Latin text finer than before, and other scripts the same. */
export const CLAUDE_FINER: Family = {
  ...CLAUDE,
  textRatio: 1.45,
  vocabulary: VOCABULARIES.claudeFiner,
  framing: {
    ...CLAUDE.framing,
    request: 4,
    message: 2,
    toolPreamble: 354,
    forcedCall: 120,
    switches: { thinking: 29, taskBudget: 36 },
    answerSchema: 190,
  },
  margin: { ratio: 1.18, tokens: 10 },
  media: { image: { by: "patches", side: 28, most: 4784, each: 1 }, page: 3000 },
};

/** Gemini 1.5 and 2.0 bill the words of a request and nothing around them. */
export const GEMINI_UNFRAMED: Family = {
  format: "gemini",
  contextTokens: 1_048_576,
  tokenizer: "o200k_base",
  textRatio: 1,
  vocabulary: VOCABULARIES.gemini,
  framing: { ...UNFRAMED, toolForm: "words", namesResults: true, member: 0, answerSchema: 0 },
  margin: { ratio: 1.15, tokens: 1 },
  media: { image: { by: "crops", each: 258 }, page: 560 },
};

export const GEMINI: Family = {
  ...GEMINI_UNFRAMED,
  framing: {
    ...GEMINI_UNFRAMED.framing,
    system: 1,
    message: 1,
    toolForm: "compact-json",
    tool: 4,
    call: 7,
    result: 7,
    member: 4,
  },
};

/** A lone message is billed as its text alone, hence the rebate on the request. */
export const NOVA: Family = {
  format: "bedrock",
  contextTokens: 300_000,
  tokenizer: "o200k_base",
  textRatio: 1,
  vocabulary: VOCABULARIES.dearest,
  framing: { ...UNFRAMED, request: -2, message: 2, toolPreamble: 330, forcedCall: 10, call: 18, result: 16 },
  margin: { ratio: 1.15, tokens: 8 },
  // A small image is scaled up, and costs about what a large one does.
  media: { image: { by: "image", each: 2300 }, page: 2500 },
};

/** Open-weight models. Each host applies a chat template of its own, so the margin is wide. */
export const OPEN_WEIGHTS: Family = {
  format: "openai-chat",
  contextTokens: 128_000,
  tokenizer: "o200k_base",
  textRatio: 1.02,
  vocabulary: VOCABULARIES.dearest,
  framing: {
    ...UNFRAMED,
    request: 3,
    system: 4,
    message: 4,
    toolPreamble: 100,
    tool: 6,
    call: 14,
    result: 10,
    answerSchema: 45,
  },
  margin: { ratio: 1.15, tokens: 48 },
  media: { image: { by: "patches", side: 28, most: 4096, each: 1 }, page: 2500 },
};

/** A model of no known family: the dearer choice wherever the others differ. */
export const UNKNOWN: Family = {
  ...OPEN_WEIGHTS,
  textRatio: 1.1,
  framing: { ...OPEN_WEIGHTS.framing, toolPreamble: 350, call: 24, result: 18, answerSchema: 0 },
  margin: { ratio: 1.3, tokens: 96 },
};
