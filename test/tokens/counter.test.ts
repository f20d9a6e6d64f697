import { createRequire } from "node:module";
import fc from "fast-check";
import t from "tap";
import { get_encoding } from "tiktoken";
import { Counter, counterFor } from "../../src/tokens/counter.js";
import { countInSlices, priceInSlices } from "../../src/tokens/in-slices.js";
import { slicesOf } from "../../src/tokens/slices.js";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";

const BITS = [
  ["the", "Quick", "HTTP", "don", "'t", "'S", "snake_case", "a.b", "7", "2024", "3.14", "é", "e\u0301"],
  [" ", "  ", "\t", "\n", "\n\n", "\r\n", " \n", "\u00a0", "\u3000", "\0"],
  [".", ",", "/", "//", "==", '":"', "{", "})", "?!", "。", "，", "、"],
  ["日本語", "ひらがな", "한국어", "привет", "ภาษาไทย", "हिन्दी", "👩‍👩‍👧", "<|endoftext|>"],
].flat();
const bits = (minLength, maxLength) =>
  fc.array(fc.constantFrom(...BITS), { minLength, maxLength }).map((parts) => parts.join(""));

/** Text that no earlier call has counted. */
let serial = 0;
const freshWords = (words) => Array.from({ length: words }, () => (++serial * 7919).toString(36)).join(" ");

const require = createRequire(import.meta.url);

await t.test("loads an encoding only when it is first used", async (t) => {
  const isLoaded = () => require.resolve("gpt-tokenizer/encoding/cl100k_base") in require.cache;
  counterFor().count("Hello");
  t.notOk(isLoaded());
  counterFor("cl100k_base");
  t.ok(isLoaded());
});

await t.test(
  "empties the tokenizer's merge cache, which keeps its input alive, every megabyte",
  async (t) => {
    const clears = t.capture(require("gpt-tokenizer/encoding/o200k_base"), "clearMergeCache");
    const count = loadTokenizer("o200k_base");
    for (let chars = 0; chars < 2_500_000; chars += 4000) count(" the".repeat(1000));
    t.equal(clears().length, 2);
  },
);

for (const name of ["o200k_base", "cl100k_base"]) {
  t.test(name, async (t) => {
    const encoding = get_encoding(name);
    t.teardown(() => encoding.free());
    const oracle = (text) => encoding.encode_ordinary(text).length;
    const { count } = counterFor(name);

    t.test("agrees with tiktoken on short and on sliced text", async (t) => {
      const agrees = (text) => count(text) === oracle(text);
      t.equal(fc.check(fc.property(bits(0, 30), agrees), { seed: 1, numRuns: 500 }).counterexample, null);
      const long = fc.check(fc.property(bits(12_000, 13_000), agrees), {
        seed: 1,
        numRuns: 8,
        endOnFailure: true,
      });
      t.equal(long.failed, false);
    });

    t.test("a slice may end wherever one is looked for", async (t) => {
      // Just short of where the search for an end begins.
      const filler = "word ".repeat(409);
      const addsUp = (middle) => {
        const [first] = slicesOf(`${filler}${middle} ${filler}${filler}${filler}`);
        const [before, after] = [
          first.slice(filler.length),
          `${middle} word`.slice(first.length - filler.length),
        ];
        return oracle(`word ${before}`) + oracle(after) === oracle(`word ${middle} word`);
      };
      t.equal(fc.check(fc.property(bits(2, 8), addsUp), { seed: 2, numRuns: 3000 }).counterexample, null);
    });

    t.test("counts special tokens and broken text as text", async (t) => {
      for (const text of [
        "what is <|endoftext|>?",
        "<|im_start|>system<|fim_prefix|>",
        "a\0b",
        "a\ud800b",
        "",
      ]) {
        t.equal(count(text), oracle(text.toWellFormed()), JSON.stringify(text));
      }
    });

    t.test("sections add up across a blank line", async (t) => {
      const addsUp = (a, b) => /^[\s/]/.test(b) || count(`${a}\n\n${b}`) === count(`${a}\n\n`) + count(b);
      t.equal(
        fc.check(fc.property(bits(0, 6), bits(1, 6), addsUp), { seed: 3, numRuns: 1000 }).counterexample,
        null,
      );
    });
  });
}

t.test("slices are short, lose nothing and keep characters whole", async (t) => {
  for (const text of [
    "=".repeat(1_000_000),
    `a${"😀".repeat(40_000)}`,
    " ".repeat(50_000),
    freshWords(20_000),
  ]) {
    const slices = [...slicesOf(text)];
    t.ok(slices.join("") === text);
    t.ok(slices.every((slice) => slice.length <= 8192 && slice.isWellFormed()));
  }
});

t.test("one long word costs the work of a few slices", async (t) => {
  const counter = new Counter("o200k_base");
  t.equal(counter.count("=".repeat(1_000_000)), 1_000_000 / 64);
  t.ok(counter.tokenizedChars < 40_000);
});

t.test("tokenizes a text once, and not at all where its count was stored", async (t) => {
  const counter = new Counter("o200k_base");
  t.same([counter.count("hello world"), counter.count("hello world"), counter.tokenizedChars], [2, 2, 11]);
  counter.remember("from the store", 3);
  t.same([counter.count("from the store"), counter.tokenizedChars], [3, 11]);
});

/** Runs work to its end, and notes the most characters that were tokenized between two pauses. */
function runPausing(counter, work) {
  for (let [mostAtOnce, pauses] = [0, 0]; ; pauses++) {
    const before = counter.tokenizedChars;
    const { done, value } = work.next();
    mostAtOnce = Math.max(mostAtOnce, counter.tokenizedChars - before);
    if (done) return { tokens: value, mostAtOnce, pauses };
  }
}

t.test("countInSlices pauses after each slice, and tokenizes nothing twice", async (t) => {
  const [counter, text] = [new Counter("o200k_base"), freshWords(20_000)];
  const { tokens, mostAtOnce } = runPausing(counter, countInSlices(counter.count, text));
  t.ok(mostAtOnce <= 8192);
  t.same([tokens, counter.tokenizedChars], [counterFor().count(text), text.length]);
  t.match(runPausing(counter, countInSlices(counter.count, "hello world")), { tokens: 2, pauses: 0 });
});

for (const [shape, texts] of Object.entries({
  "one long text": [freshWords(20_000)],
  "many short texts": Array.from({ length: 400 }, () => freshWords(50)),
})) {
  t.test(`priceInSlices pauses during ${shape}, and gives the price of an unbroken walk`, async (t) => {
    const counter = new Counter("o200k_base");
    const price = (count) => texts.reduce((tokens, text) => tokens + 3 + 2 * count(text), 0);
    const { tokens, mostAtOnce } = runPausing(counter, priceInSlices(counter.count, price));
    t.ok(mostAtOnce <= 16_000);
    t.same([tokens, counter.tokenizedChars], [price(counterFor().count), texts.join("").length]);
  });
}

t.test("priceInSlices walks a small prompt once", async (t) => {
  const price = t.captureFn((count) => count("hello world"));
  t.match(runPausing(counterFor(), priceInSlices(counterFor().count, price)), { tokens: 2, pauses: 0 });
  t.equal(price.calls.length, 1);
});
