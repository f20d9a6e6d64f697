import {
  CLAUDE,
  CLAUDE_FINER,
  GEMINI,
  GEMINI_UNFRAMED,
  GPT,
  GPT_REASONING,
  NOVA,
  OPEN_WEIGHTS,
  type Changes,
  type Family,
} from "./families.js";
import type { ImageRule } from "./media.js";
import { VOCABULARIES } from "./vocabularies.js";

export interface TableRow extends Changes {
  /** Sought at the start of a word of the name, in lower case and with a hyphen for each other mark. */
  readonly match: RegExp;
  readonly family: Family;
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
// GPT-5 keeps 128,000 of its window for output whatever is asked for.
const gpt5 = { ...reasoning, contextTokens: 400_000, inputTokens: 272_000 };
const gpt5Long = {
  ...reasoning,
  contextTokens: 1_050_000,
  inputTokens: 922_000,
  image: patches(10_000, 1.2),
};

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
/** A family whose tokenizer is published, with what its hosts' templates have been seen to add. */
const published = (name: keyof typeof VOCABULARIES, tokens: number) => ({
  ...open,
  vocabulary: VOCABULARIES[name],
  margin: { ...OPEN_WEIGHTS.margin, tokens },
});
const [deepseek, llama, mistral] = [
  published("deepseek", 16),
  published("llama", 32),
  published("mistral", 8),
];
const qwen = published("qwen", 24);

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
      "openai-responses": {
        ...gpt.through["openai-responses"],
        margin: { ratio: 1.02, tokens: 10, forTools: 230 },
      },
    },
  },
  { match: /gpt-4-1-mini/, ...gpt41, image: patches(1536, 1.62) },
  { match: /gpt-4-1-nano/, ...gpt41, image: patches(1536, 2.46) },
  { match: /gpt-4-1\b/, ...gpt41 },
  { match: /gpt-4-5\b/, ...gpt },
  { match: /gpt-4-(turbo|1106|0125|vision)/, ...gptCl100k },
  { match: /gpt-4-32k/, ...gptCl100k, contextTokens: 32_768 },
  { match: /gpt-4\b/, ...gptCl100k, contextTokens: 8192 },
  { match: /gpt-([5-6](-\d)?-)?chat|gpt-5-\d-codex-spark/, ...gpt5, contextTokens: 128_000 },
  { match: /gpt-5(-\d)?-mini/, ...gpt5, image: patches(1536, 1.62) },
  { match: /gpt-5(-\d)?-nano/, ...gpt5, image: patches(1536, 2.46) },
  { match: /gpt-5-[4-9]\b(?!-cyber|-codex)|gpt-6\b/, ...gpt5Long },
  { match: /gpt-5-[2-9]\b/, ...gpt5, image: patches(2500, 1.2) },
  { match: /gpt-5\b/, ...gpt5 },
  { match: /o1-(mini|preview)/, ...reasoning, framing: { request: 10 } },
  { match: /o4-mini|codex-mini/, ...reasoning, contextTokens: 200_000, image: patches(1536, 1.72) },
  // Through Responses, o3-mini has been billed 60 tokens of instructions of its own.
  {
    match: /o[13]\b/,
    ...reasoning,
    contextTokens: 200_000,
    through: {
      "openai-responses": { ...reasoning.through["openai-responses"], margin: { ratio: 1.02, tokens: 64 } },
    },
  },
  { match: /computer-use/, ...reasoning, contextTokens: 8192 },
  { match: /gpt-(audio|realtime)/, ...gpt },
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
    framing: { request: 9, toolPreamble: 675, forcedCall: 129 },
  },
  { match: /claude-([a-z]+-)?4-8\b/, family: CLAUDE_FINER, contextTokens: MILLION, ...preamble(290, 120) },
  { match: /claude-([a-z]+-)?4\b/, family: CLAUDE, ...preamble(313, 2) },
  { match: /claude-haiku-5(?!-[5-9]\b)/, family: CLAUDE_FINER },
  { match: /claude-[a-z]+-5\b/, family: CLAUDE_FINER, contextTokens: MILLION },
  { match: /claude/, family: CLAUDE_FINER, guess: true },

  { match: /gemini-((flash-|pro-)?1-5|2-0)/, family: GEMINI_UNFRAMED },
  { match: /gemini-2-5-flash-image/, family: GEMINI, contextTokens: 32_768 },
  { match: /gemini-2-5/, family: GEMINI },
  { match: /gemini-3(-\d)?-[a-z-]{1,20}image/, ...gemini3, contextTokens: 65_536 },
  { match: /gemini-([34]\b|(pro|flash|flash-lite)-latest)/, ...gemini3 },
  { match: /gemini/, ...gemini3, contextTokens: 128_000, guess: true },

  {
    match: /nova-2\b/,
    image: { by: "patches", side: 28, most: 2600, each: 1.1 },
    family: NOVA,
    contextTokens: MILLION,
    framing: { toolPreamble: 850 },
    margin: { ratio: 1.15, tokens: 64 },
  },
  { match: /nova-premier/, family: NOVA, contextTokens: MILLION, margin: { ratio: 1.15, tokens: 256 } },
  { match: /nova-micro/, family: NOVA, contextTokens: 128_000 },
  { match: /nova-(lite|pro)/, family: NOVA },

  {
    match: /deepseek-(v4|flash)/,
    ...deepseek,
    contextTokens: MILLION,
    framing: { request: 80, toolPreamble: 215 },
  },
  { match: /deepseek/, ...deepseek, framing: { request: 1, toolPreamble: 180 } },
  // Groq explains tools to Llama 4 at length.
  { match: /llama-?4\b/, ...llama, framing: { request: 6 }, through: { "openai-chat": preamble(640) } },
  { match: /llama-?3-[123]\b/, ...llama, framing: { request: 16 } },
  { match: /llama-?3\b/, ...llama, contextTokens: 8192 },
  {
    match: /mistral-7b|mixtral|mistral-(small|large)-2402/,
    ...open,
    contextTokens: 32_000,
    textRatio: 1.15,
    ...preamble(10),
  },
  { match: /voxtral/, ...mistral, contextTokens: 32_000, ...preamble(0) },
  { match: /(mis|pix|minis|magis|dev|code)s?tral/, ...mistral, ...preamble(0) },
  { match: /qwen-?3-(coder|next|vl|max|235b)/, ...qwen, ...preamble(200) },
  { match: /qwen|qwq/, ...qwen, contextTokens: 32_768, framing: { request: 6 } },
  { match: /gemma-?[34]n?\b/, ...published("gemini", 32), textRatio: 1, framing: { request: 5 } },
  { match: /gemma-?2\b/, ...published("gemini", 32), textRatio: 1, contextTokens: 8192 },
  { match: /kimi|moonshot|palmyra-x/, ...open, ...preamble(10) },
  { match: /minimax-m/, ...open, framing: { request: 18 } },
  { match: /glm-4-5v/, ...open, contextTokens: 64_000 },
  { match: /glm-[45]|command-(a|r|r7b)\b|nemotron|muse-/, ...open },
  // xAI adds some 700 tokens of its own instructions.
  { match: /grok-([2-9]|build|code)/, ...open, margin: { ...OPEN_WEIGHTS.margin, tokens: 700 } },
];
