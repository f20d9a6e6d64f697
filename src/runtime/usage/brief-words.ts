const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const WORD = new RegExp(
  `(?:(?=${LETTER})[${UNSPACED}]){1,1000}|(?:(?![${UNSPACED}])${LETTER}){1,1000}`,
  "gu",
);
// The same, and far quicker, where every letter is ASCII.
const ASCII_WORD = /[a-z\d]{1,1000}/g;
const OTHER_LETTER = new RegExp(String.raw`(?=[^\0-\x7f])${LETTER}`, "u");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");

const CHARS_READ = 200_000;
const CHARS_KEPT = 20_000;

function split(text: string): string[] {
  const lower = text.slice(0, CHARS_READ).normalize("NFKC").toLowerCase();
  return [...new Set(lower.match(OTHER_LETTER.test(lower) ? WORD : ASCII_WORD))];
}

/** What is kept of a brief to find it by: each word once, between spaces. */
export function wordsOf(brief: string): string {
  return ` ${split(brief).join(" ").slice(0, CHARS_KEPT)} `;
}

/** What those words must hold to match a query. Where a script has no spaces, any part of a run may be a word. */
export function soughtIn(query: string): string[] {
  return split(query).map((word) => (IS_UNSPACED.test(word) ? word : ` ${word} `));
}
