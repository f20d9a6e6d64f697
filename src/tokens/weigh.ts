import type { Count } from "../core/message.js";
import type { CharacterKind, Model } from "../core/model.js";
import { counterFor } from "./counter.js";

type Vocabulary = Pick<Model, "tokenizer" | "surplus">;

/** The `count` to hand to a provider: a text's real tokens, plus its surplus. */
export function weigherFor(model: Vocabulary): Count {
  const { count } = counterFor(model.tokenizer);
  return (text) => count(text) + surplusTokens(text, model);
}

/**
 * What a text costs beyond its real count because the model's own vocabulary splits it finer. It comes in
 * sixteenths, which add up exactly, and the surplus of lines is the sum of theirs.
 */
export function surplusTokens(text: string, { surplus }: Vocabulary): number {
  const weights = Object.entries(surplus) as [CharacterKind, number][];
  if (weights.length === 0) return 0;
  const tally = tallyCharacters(text);
  return weights.reduce((sum, [kind, weight]) => sum + tally[kind] * weight, 0) / 16;
}

const [OTHER, LOWER, UPPER, DIGIT, MARK, NEWLINE] = [0, 1, 2, 3, 4, 5];

const SETS = [/[a-z]/, /[A-Z]/, /\d/, /[!-~]/, /\n/];
const ASCII = Uint8Array.from(
  { length: 128 },
  (_, code) => 1 + SETS.findIndex((set) => set.test(String.fromCharCode(code))),
);

// The OpenAI encodings take up to three digits as one token; many others take one.
const DIGITS_IN_A_TOKEN = 3;

/** It reads every character of every message, so it keeps to local numbers. */
function tallyCharacters(text: string): Record<CharacterKind, number> {
  let [digit, capital, joint, lineBreak] = [0, 0, 0, 0];
  let [accent, cyrillic, alphabet, indic, ideograph] = [0, 0, 0, 0, 0];
  let [before, twoBefore, digitsInARow] = [OTHER, OTHER, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const kind = code < 128 ? (ASCII[code] ?? OTHER) : OTHER;
    digitsInARow = kind === DIGIT ? digitsInARow + 1 : 0;
    if (code < 128) {
      if (kind === DIGIT && digitsInARow % DIGITS_IN_A_TOKEN !== 1) digit++;
      else if (kind === UPPER && before === UPPER) capital++;
      else if (kind === NEWLINE && before === MARK) lineBreak++;
      // As in snake_case or a.b: those encodings join the mark to the word after it.
      else if (kind === LOWER && before === MARK && (twoBefore === LOWER || twoBefore === UPPER)) joint++;
    } else if (code < 0x370 || (code >= 0x1e00 && code < 0x2000)) accent++;
    else if (code >= 0x400 && code < 0x530) cyrillic++;
    else if (code < 0x900) alphabet++;
    else if (code < 0x1e00) indic++;
    else ideograph++;
    twoBefore = before;
    before = kind;
  }
  return { digit, capital, joint, lineBreak, accent, cyrillic, alphabet, indic, ideograph };
}
