import type { Count } from "../core/message.js";
import type { Model, Vocabulary } from "../core/model.js";
import { GROUP_AT_START, GROUP_OF, GROUPS, KIND_OF } from "./characters.js";
import { counterFor } from "./counter.js";

/** Weights are whole numbers of this part of a token, so they add up exactly. */
export const PARTS = 128;

/** The `count` to hand to a provider: a text's tokens in the model's own vocabulary, before `textRatio`. */
export function weigherFor({ tokenizer, vocabulary }: Pick<Model, "tokenizer" | "vocabulary">): Count {
  const { count } = counterFor(tokenizer);
  if (!vocabulary) return count;
  // Only the count needs the tokenizer, so a text whose count was stored or cached is weighed in one quick pass.
  return (text) => (vocabulary.token * count(text) + weighCharacters(text, vocabulary)) / PARTS;
}

function weighCharacters(text: string, { kinds, pairs }: Vocabulary): number {
  // It reads every character of every message, so it keeps to local names.
  const [kindOf, groupOf, groups] = [KIND_OF, GROUP_OF, GROUPS];
  let weight = 0;
  let before = GROUP_AT_START;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const group = groupOf[code] as number;
    weight += (kinds[kindOf[code] as number] as number) + (pairs[before * groups + group] as number);
    before = group;
  }
  return weight;
}

/** Weights as the fit writes them down. */
export function vocabularyOf(token: number, kinds: string, pairs: string): Vocabulary {
  const read = (weights: string): Uint16Array => Uint16Array.from(weights.split(" "), Number);
  return { token, kinds: read(kinds), pairs: read(pairs) };
}
