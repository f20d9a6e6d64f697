// The store's index holds these terms, so a change to `termsOf` needs a migration that builds it again.
import { stemmer } from "stemmer";

const COMMON_WORDS = new Set(
  (
    "a about am an and any are as at be but by can could did do does for from had has have how i if in is it " +
    "its me my of on or our please s should so t that the their them there they this to us was we were what " +
    "when where which who why will with would you your"
  ).split(" "),
);

const RUN = /[\p{L}\p{N}\p{M}]{1,200}/gu;
const WITHOUT_SPACES =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
// Korean has spaces, but joins its particles to the word.
const SYLLABLES = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+)/u;
// A character that is a word by itself, but for Chinese pronouns and particles.
const WORD_SIGN = /^(?![的了是我你您他她它们吗呢吧啊在有和这那个也都就不很])[\p{sc=Han}\p{sc=Hangul}]$/u;
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The words of a text, as they are written. */
export function wordsOf(text: string): string[] {
  const runs = text.match(RUN) ?? [];
  if (!WITHOUT_SPACES.test(text)) return runs;
  return runs.flatMap((run) =>
    WITHOUT_SPACES.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : run,
  );
}

const STEMS_KEPT = 50_000;
// V8 holds a longer word as a slice, which would keep all of its text in memory.
const LONGEST_WORD_KEPT = 12;
const stems = new Map<string, string>();

/** A word without its case, accents and English ending. A word that is in any text gives "". */
export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem !== undefined) return stem;
  const lower = word.toLowerCase();
  // No ending has a digit, and ids and numbers would only crowd out the words that come again.
  if (/^[a-z\d]*\d$/.test(lower)) return lower;
  const plain = /^[a-z\d]*$/.test(lower) ? lower : lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  stem = COMMON_WORDS.has(plain) ? "" : stemmer(plain);
  if (stems.size === STEMS_KEPT) stems.clear();
  if (word.length <= LONGEST_WORD_KEPT) stems.set(word, stem);
  return stem;
}

/**
 * What a text can be found by, in order and with repeats. Chinese, Japanese and Korean are found by each pair of
 * characters, so a word is found inside a longer one.
 */
export function termsOf(text: string): string[] {
  return termsBy(text, (syllables) => [...pairsIn(syllables), ...[...syllables].filter(isWordSign)]);
}

/** What a query looks for. One character counts only where it is a word, or it would match by chance. */
export function queryTermsOf(text: string): string[] {
  return termsBy(text, (syllables) => [...pairsIn(syllables), ...wordsOf(syllables).filter(isWordSign)]);
}

function termsBy(text: string, termsOfSyllables: (syllables: string) => string[]): string[] {
  if (!SYLLABLES.test(text)) return stemsIn(text);
  const parts = text.normalize("NFKC").split(SYLLABLES);
  return parts.flatMap((part, place) => (place % 2 === 0 ? stemsIn(part) : termsOfSyllables(part)));
}

function stemsIn(text: string): string[] {
  return wordsOf(text).map(stemOf).filter(Boolean);
}

const isWordSign = (character: string): boolean => WORD_SIGN.test(character);

function pairsIn(syllables: string): string[] {
  const characters = [...syllables];
  return characters.slice(1).map((character, place) => characters[place] + character);
}

const CHARS_OF_A_QUERY = 2000;

/** What a long message asks is at its start or its end. */
export function askedIn(brief: string): string {
  if (brief.length <= 2 * CHARS_OF_A_QUERY) return brief;
  return `${brief.slice(0, CHARS_OF_A_QUERY)} ${brief.slice(-CHARS_OF_A_QUERY)}`;
}

/** How often each term occurs. */
export function tally(terms: Iterable<string>, counts = new Map<string, number>()): Map<string, number> {
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
