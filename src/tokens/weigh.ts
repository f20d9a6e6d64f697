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

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const at = [/[a-z]/, /[A-Z]/, /\d/, /[!-~]/, /\n/].findIndex((set) => set.test(String.fromCharCode(code)));
  return at + 1;
});

// The OpenAI encodings take up to three digits as one token; many others take one.
const DIGITS_IN_A_TOKEN = 3;

export function tallyCharacters(text: string): Record<CharacterKind, number> {
  const tally = {
    ...{ digit: 0, capital: 0, joint: 0, lineBreak: 0 },
    ...{ accent: 0, cyrillic: 0, alphabet: 0, indic: 0, ideograph: 0 },
  };
  let before = NEWLINE;
  let digits = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const kind = code < 128 ? (ASCII[code] ?? OTHER) : OTHER;
    digits = kind === DIGIT ? digits + 1 : 0;
    if (code >= 128) tally[scriptOf(code)]++;
    else if (kind === DIGIT && digits % DIGITS_IN_A_TOKEN !== 1) tally.digit++;
    else if (kind === UPPER && before === UPPER) tally.capital++;
    // As in snake_case or a.b: those encodings join the mark to the word after it.
    else if (kind === LOWER && before === MARK && joinsWords(text, at - 1)) tally.joint++;
    else if (kind === NEWLINE && before === MARK) tally.lineBreak++;
    before = kind;
  }
  return tally;
}

function joinsWords(text: string, mark: number): boolean {
  const kind = ASCII[text.charCodeAt(mark - 1)];
  return kind === LOWER || kind === UPPER;
}

function scriptOf(code: number): CharacterKind {
  if (code < 0x370) return "accent";
  if (code >= 0x400 && code < 0x530) return "cyrillic";
  if (code < 0x900) return "alphabet";
  if (code < 0x1e00) return "indic";
  return code < 0x2000 ? "accent" : "ideograph";
}
