import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type ChatMessage, textsOf } from "../workload/chat.js";

export type Count = (text: string) => number;

export const TOKENS_PER_MESSAGE = 4;

const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer that Mullion uses, with nothing of Mullion's around it. */
export const countText: Count = (text) => countTokens(text, AS_TEXT);

export function countMessage(message: ChatMessage, count: Count): number {
  return textsOf(message).reduce((sum, text) => sum + count(text), TOKENS_PER_MESSAGE);
}
