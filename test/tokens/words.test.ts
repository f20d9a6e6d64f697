import fc from "fast-check";
import t from "tap";
import { get_encoding } from "tiktoken";
import { byWords } from "../../src/tokens/words.js";

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const AROUND = [
  "",
  "a",
  "A",
  "7",
  "123",
  " ",
  "  ",
  "\n",
  " \n",
  ".",
  "/",
  "'",
  "s",
  "ll",
  "é",
  "\u0301",
  "²",
  "\u00a0",
  "語",
];

/** The texts that `byWords` hands on for each of these, in turn. */
function wordsAskedFor(...texts) {
  const asked = [];
  const count = byWords((word) => (asked.push(word), 1));
  for (const text of texts) count(text);
  return asked;
}

for (const name of ["o200k_base", "cl100k_base"]) {
  t.test(name, async (t) => {
    const encoding = get_encoding(name);
    t.teardown(() => encoding.free());
    const tokensOf = (text) => [...encoding.encode_ordinary(text)];

    t.test("a text is parted only where its tokens part", async (t) => {
      const around = fc.array(fc.constantFrom(...AROUND), { maxLength: 3 }).map((bits) => bits.join(""));
      const character = fc.oneof(fc.constantFrom(...ASCII), fc.constantFrom(..." \t\r\n'/a1."));
      const count = byWords((word) => tokensOf(word).length);
      const addsUp = (...parts) => count(parts.join("")) === tokensOf(parts.join("")).length;
      const property = fc.property(around, character, character, around, addsUp);
      t.equal(fc.check(property, { seed: 1, numRuns: 10_000 }).counterexample, null);
    });
  });
}

t.test("the tokenizer sees a word once", async (t) => {
  t.strictSame(wordsAskedFor("Don't stop, don't stop.", "Don't stop 42"), [
    "Don't",
    " stop",
    ",",
    " don't",
    ".",
    " 42",
  ]);
});

t.test("a word that no slot holds is counted each time, and whole", async (t) => {
  const [fits, long, widest] = ["a".repeat(30), "a".repeat(31), "語".repeat(8192)];
  t.strictSame(wordsAskedFor(fits, fits, long, long, widest, ""), [fits, long, long, widest]);
});

t.test("words that share a slot keep their own counts", async (t) => {
  const count = byWords((word) => (word.length % 7) + (word.charCodeAt(2) % 5));
  const words = Array.from(
    { length: 40_000 },
    (_, n) => ` ${(n * 7919).toString(26).replace(/\d/g, (d) => "qrstuvwxyz"[d])}x`,
  );
  const wrong = [...words, ...words].filter(
    (word) => count(word) !== (word.length % 7) + (word.charCodeAt(2) % 5),
  );
  t.strictSame(wrong, []);
});
