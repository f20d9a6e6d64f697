import fc from "fast-check";
import t from "tap";
import { diffWords } from "../../src/runtime/replay/word-diff.js";

const marked = (before, after, steps = 1e6) =>
  diffWords(before, after, { steps })
    .map(({ op, text }) => ({ keep: text, add: `{+${text}+}`, remove: `[-${text}-]` })[op])
    .join("");

t.test("marks the words that changed", async (t) => {
  t.equal(marked("Answer in English.", "Answer in French."), "Answer in [-English-]{+French+}.");
  t.equal(marked("one\ntwo words\nthree", "one\ntwo wörter\nthree"), "one\ntwo [-words-]{+wörter+}\nthree");
  t.equal(marked("", "new"), "{+new+}");
  t.equal(marked("a b", "a  b"), "a[- -]{+  +}b", "white space counts: the model sees it");
});

t.test("compares by character where a script has no spaces", async (t) => {
  t.equal(marked("请用中文回答", "请用英文回答"), "请用[-中-]{+英+}文回答");
});

t.test("with no effort left, replaces the text whole", async (t) => {
  t.equal(
    marked("Answer in English.", "Answer in French.", 0),
    "[-Answer in English.-]{+Answer in French.+}",
  );
});

t.test("gives up on a search that takes more than the effort left", async (t) => {
  const words = (seed) => fc.sample(fc.nat(9), { seed, numRuns: 500 }).join(" ");
  t.equal(diffWords(words(1), words(2), { steps: 5000 }).length, 2);
  t.ok(diffWords(words(1), words(2), { steps: 1e7 }).length > 2);
});

t.test("finds one word in a text too long to split into words", async (t) => {
  const lines = Array.from({ length: 4_000 }, (_, n) => `Rule ${n} applies.\n`).join("");
  const edits = diffWords(`${lines}old\n${lines}`, `${lines}new\n${lines}`, { steps: 1e6 });
  t.strictSame(edits.slice(1, -1), [
    { op: "remove", text: "old" },
    { op: "add", text: "new" },
  ]);
});

t.test("the edits always spell both texts", async (t) => {
  const unit = fc.constantFrom("a", "bc", " ", "\n", "\r\n", ".", "中", "é", "\u0301", "😀", "\ud800", "\0");
  const spellsBoth = fc.property(
    fc.string({ unit }),
    fc.string({ unit }),
    fc.boolean(),
    (before, after, late) => {
      const edits = diffWords(before, after, { steps: late ? 0 : 1e6 });
      const without = (op) => edits.map((edit) => (edit.op === op ? "" : edit.text)).join("");
      return without("add") === before && without("remove") === after;
    },
  );
  t.equal(fc.check(spellsBoth, { seed: 5, numRuns: 1000 }).counterexample, null);
});
