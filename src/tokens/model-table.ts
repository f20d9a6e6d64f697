import type { Framing } from "../core/model.js";
import type { ProviderFormat } from "../core/settings.js";
import {
  CLAUDE,
  CLAUDE_FINER,
  GEMINI,
  GEMINI_UNFRAMED,
  GPT,
  GPT_REASONING,
  NOVA,
  OPEN_WEIGHTS,
  type Family,
} from "./families.js";
import type { ImageRule } from "./media.js";

/** How a model differs from its family. */
export interface Changes extends Partial<Omit<Family, "framing" | "media">> {
  readonly framing?: Partial<Framing>;
  readonly image?: ImageRule;
}

export interface TableRow extends Changes {
  /** Sought at the start of a word of the name, in lower case and with a hyphen for each other mark. */
  readonly match: RegExp;
  readonly family: Family;
  /** Further changes where the model is reached through this format. */
  readonly through?: Partial<Record<ProviderFormat, Changes>>;
  /** The row catches what its vendor has released since the table was written. */
  readonly guess?: true;
}

const patches = (most: number, each: number): ImageRule => ({ by: "patches", side: 32, most, each });

const gpt = { family: GPT, through: { "openai-responses": { framing: { toolPreamble: 7 } } } };
// Calls made together share one wrapper, which costs less than their own would.
const gpt41 = { ...gpt, contextTokens: 1_047_576, framing: { parallel: { group: 26, call: -9 } } };
const gptCl100k = { ...gpt, tokenizer: "cl100k_base" } as const;
const reasoning = {
  family: GPT_REASONING,
  through: { "openai-responses": { framing: { toolPreamble: 11, call: 10, result: 9 } } },
};
// GPT-5 keeps 128,000 of its window for output whatever is asked for, so these are its limits on input.
const gpt5 = { ...reasoning, contextTokens: 272_000 };
const gpt5Long = { ...reasoning, contextTokens: 922_000, image: patches(10_000, 1.2) };

const MILLION = 1_000_000;
const preamble = (toolPreamble: number, forcedCall = 0): Changes => ({
  framing: { toolPreamble, forcedCall },
});

const gemini3 = {
  family: GEMINI,
  framing: { toolForm: "inlined-json", tool: 0 },
  image: { by: "image", each: 1120 },
} as const;

const open = { family: OPEN_WEIGHTS };
const openByDigit = { ...open, surplus: { ...OPEN_WEIGHTS.surplus, digit: 16 } };

/** The first row that matches wins. */
export const MODEL_TABLE: readonly TableRow[] = [
  {
    match: /gpt-oss/,
    family: GPT,
    contextTokens: 131_072,
    framing: { request: 63, toolPreamble: 40, call: 14, result: 10 },
    margin: { ratio: 1.03, tokens: 64 },
  },
  { match: /gpt-3-?5-turbo-instruct/, ...gptCl100k, contextTokens: 4096 },
  { match: /gpt-3-?5\b/, ...gptCl100k, contextTokens: 16_385 },
  { match: /gpt-4o-mini/, ...gpt, image: { by: "tiles", base: 2833, tile: 5667 } },
  // Through Responses it has at times billed a further preamble of some 230 tokens with any tool.
  {
    match: /(chat)?gpt-4o/,
    family: GPT,
    through: {
      "openai-responses": { ...gpt.through["openai-responses"], margin: { ratio: 1.02, tokens: 240 } },
    },
  },
  { match: /gpt-4-1-mini/, ...gpt41, image: patches(1536, 1.62) },
  { match: /gpt-4-1-nano/, ...gpt41, image: patches(1536, 2.46) },
  { match: /gpt-4-1\b/, ...gpt41 },
  { match: /gpt-4-5\b/, ...gpt },
  { match: /gpt-4-(turbo|1106|0125|vision)/, ...gptCl100k },
  { match: /gpt-4-32k/, ...gptCl100k, contextTokens: 32_768 },
  { match: /gpt-4\b/, ...gptCl100k, contextTokens: 8192 },
  { match: /gpt-5(-\d)?-chat/, ...gpt5, contextTokens: 128_000 },
  { match: /gpt-5(-\d)?-mini/, ...gpt5, image: patches(1536, 1.62) },
  { match: /gpt-5(-\d)?-nano/, ...gpt5, image: patches(1536, 2.46) },
  { match: /gpt-5-[4-9]\b(?!-cyber|-codex)/, ...gpt5Long },
  { match: /gpt-5-[2-9]\b/, ...gpt5, image: patches(2500, 1.2) },
  { match: /gpt-5\b/, ...gpt5 },
  { match: /o1-(mini|preview)/, ...reasoning, framing: { request: 10 } },
  { match: /o4-mini|codex-mini/, ...reasoning, contextTokens: 200_000, image: patches(1536, 1.72) },
  { match: /o[13]\b/, ...reasoning, contextTokens: 200_000 },
  { match: /gpt-\d/, ...gpt5, contextTokens: 128_000, guess: true },

  { match: /claude-3-7/, family: CLAUDE, ...preamble(346) },
  { match: /claude-3-5-haiku|claude-haiku-3/, family: CLAUDE, ...preamble(264, 76) },
  { match: /claude-3-haiku/, family: CLAUDE, ...preamble(264, 76) },
  { match: /claude-3-opus/, family: CLAUDE, ...preamble(530) },
  { match: /claude-3/, family: CLAUDE, ...preamble(346) },
  { match: /claude-(v?2|instant)/, family: CLAUDE, contextTokens: 100_000 },
  { match: /claude-([a-z]+-)?4-5\b/, family: CLAUDE },
  { match: /claude-([a-z]+-)?4-6\b/, family: CLAUDE, contextTokens: MILLION },
  {
    match: /claude-([a-z]+-)?4-7\b/,
    family: CLAUDE_FINER,
    contextTokens: MILLION,
    framing: { request: 6, toolPreamble: 675, forcedCall: 129 },
  },
  { match: /claude-([a-z]+-)?4-8\b/, family: CLAUDE_FINER, contextTokens: MILLION, ...preamble(290, 120) },
  { match: /claude-([a-z]+-)?4\b/, family: CLAUDE, ...preamble(313, 2) },
  { match: /claude-haiku-5/, family: CLAUDE_FINER },
  { match: /claude-[a-z]+-5\b/, family: CLAUDE_FINER, contextTokens: MILLION },
  { match: /claude/, family: CLAUDE_FINER, guess: true },

  { match: /gemini-(1-5|2-0)/, family: GEMINI_UNFRAMED },
  { match: /gemini-2-5-flash-image/, family: GEMINI, contextTokens: 32_768 },
  { match: /gemini-2-5/, family: GEMINI },
  { match: /gemini-3(-\d)?-[a-z-]{1,20}image/, ...gemini3, contextTokens: 65_536 },
  { match: /gemini-(3\b|(pro|flash|flash-lite)-latest)/, ...gemini3 },
  { match: /gemini/, ...gemini3, contextTokens: 128_000, guess: true },

  {
    match: /nova-2\b/,
    family: NOVA,
    contextTokens: MILLION,
    framing: { toolPreamble: 850 },
    margin: { ratio: 1.15, tokens: 64 },
  },
  { match: /nova-premier/, family: NOVA, contextTokens: MILLION, margin: { ratio: 1.15, tokens: 256 } },
  { match: /nova-micro/, family: NOVA, contextTokens: 128_000 },
  { match: /nova-(lite|pro)/, family: NOVA },

  { match: /deepseek/, ...open, framing: { request: 1 } },
  { match: /llama-?(3-[123]|4)\b/, ...open, framing: { request: 6 } },
  { match: /llama-?3\b/, ...open, contextTokens: 8192 },
  {
    match: /mistral-7b|mixtral|mistral-(small|large)-2402/,
    ...openByDigit,
    contextTokens: 32_000,
    textRatio: 1.15,
    ...preamble(10),
  },
  { match: /(mis|pix|minis|magis|dev|code|vox)s?tral/, ...openByDigit, ...preamble(10) },
  { match: /qwen-?3-(coder|next|vl|max|235b)/, ...openByDigit },
  { match: /qwen|qwq/, ...openByDigit, contextTokens: 32_768, framing: { request: 6 } },
  { match: /gemma-?[34]\b/, ...open, surplus: GEMINI.surplus, framing: { request: 5 } },
  { match: /kimi|palmyra-x/, ...open, ...preamble(10) },
  { match: /minimax-m/, ...open, framing: { request: 18 } },
  { match: /glm-[45]|command-[ar]\b|grok-[3-9]/, ...open },
];
