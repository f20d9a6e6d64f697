import assert from "node:assert/strict";
import fc from "fast-check";
import t from "tap";
import { runWhole } from "../../src/base/pace.js";
import { CUT_MARK, cutToTokens } from "../../src/core/cut.js";
import { splitExchanges } from "../../src/core/exchange.js";
import { fit, isOverflow } from "../../src/core/fit.js";
import { Passage } from "../../src/core/passage.js";
import { measureMemory } from "../../src/core/memory.js";
import { draft, measureSection } from "../../src/core/section.js";
import { counterFor } from "../../src/tokens/counter.js";
import { trueCount } from "../support/oracle.js";
import { costOf, linesOf, mayTake, memoryText, slowFit, systemOf } from "./fit-twin.js";

const { count } = counterFor();
const run = { seed: 20260302, numRuns: 600 };

// Starts and ends that merge with a blank line are what make counts fail to add up.
const bit = fc.constantFrom(
  "word",
  " ",
  "\n",
  "/",
  ".",
  "12",
  "é",
  "日本",
  "👍🏽",
  "'s",
  "\t",
  "\u0085",
  "```",
  " the",
);
const text = fc.array(bit, { minLength: 1, maxLength: 14, size: "max" }).map((bits) => bits.join(""));
const some = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength, size: "max" });
const exchange = fc
  .tuple(text, some(text, 2))
  .map(([first, rest]) => [
    { role: "user", content: first },
    ...rest.map((content) => ({ role: "assistant", content })),
  ]);

const cases = fc.record({
  instructions: some(text, 2).map((texts) => [...texts, "Rules."]),
  state: some(text, 3),
  summary: fc.option(fc.record({ text: text.map((rest) => `S${rest}`), throughSeq: fc.nat(8) }), {
    nil: undefined,
  }),
  memory: some(
    fc.record({ line: text.map((rest) => `- ${rest}\n`), pinned: fc.boolean(), score: fc.nat(2) }),
    5,
  ),
  memoryTokens: fc.integer({ min: 0, max: 70 }),
  documents: some(
    text.map((rest) => `D${rest}`),
    3,
  ),
  exchanges: some(exchange, 7),
  memoryWindow: fc.option(fc.nat(12), { nil: undefined, freq: 2 }),
  transcript: fc.boolean(),
  delivery: fc.boolean(),
  ratio: fc.constantFrom(1, 1.3),
  fixed: fc.nat(10),
  limit: fc.nat(260),
});

function fastFit(given) {
  const prices = {
    count,
    weigh: count,
    *countAhead() {},
    system: (tokens) => Math.ceil(given.ratio * tokens),
  };
  const section = (kind, words, n) => runWhole(measureSection(draft(kind, Passage.of(words), n), prices));
  const sections = (kind, texts) => texts.map((words, n) => section(kind, words, n));
  const own = given.memory.map(({ line, pinned }) => ({ line: Passage.of(line), pinned }));
  const relevance = () => given.memory.map(({ score }) => score);
  const messages = given.exchanges.flat();
  const exchanges = splitExchanges(messages, 1).map((past) => ({
    ...past,
    lines: Passage.of(linesOf(past.messages)),
    cost: given.transcript
      ? count(linesOf(past.messages))
      : past.messages.reduce((sum, { content }) => sum + count(content) + 4, 0),
  }));
  const fitted = fit({
    // In no order: the table of sections gives that.
    sections: [
      ...(given.delivery ? [section("delivery", "Deliver.")] : []),
      ...sections("doc.*", given.documents),
      section("sys.time", "Now."),
      ...sections("skill.*", given.instructions),
      runWhole(measureMemory({ shared: [], own, relevance }, given.memoryTokens, prices)),
      ...sections("render.*", given.state),
    ],
    summary: given.summary && {
      ...section("summary", given.summary.text),
      throughSeq: given.summary.throughSeq,
    },
    past: {
      exchanges,
      length: messages.length,
      isTranscript: given.transcript,
      memoryWindow: given.memoryWindow,
    },
    layout: "system",
    prices,
    frame: given.fixed,
    turn: 0,
    limit: given.limit,
  });
  return isOverflow(fitted) ? null : fitted;
}

const present = (fitted) => fitted.sections.filter(({ receipt }) => receipt.fit !== "dropped");

t.test("chooses what its slow twin chooses", async (t) => {
  const seen = { refused: 0, cut: 0, whole: 0 };
  const property = fc.property(cases, (given) => {
    const [slow, fast] = [slowFit(given), fastFit(given)];
    assert.equal(fast === null, slow === null);
    seen[fast === null ? "refused" : fast.stoppedBy ? "cut" : "whole"]++;
    if (!fast) return;
    assert.equal(
      present(fast)
        .map(({ passage }) => passage.text)
        .join("\n\n"),
      systemOf(given, slow),
    );
    assert.deepEqual(
      fast.kept.map(({ messages }) => messages),
      given.exchanges.slice(given.exchanges.length - slow.exchanges),
    );
    assert.equal(fast.spend.system, Math.ceil(given.ratio * trueCount(systemOf(given, slow))));
    for (const { passage, receipt } of fast.sections) {
      assert.equal(receipt.usedTokens, trueCount(passage.text));
      assert.equal(receipt.reason === undefined, receipt.fit === "kept");
    }
    const { kept, dropped, summarised = 0 } = fast.history;
    assert.equal(kept + dropped + summarised, given.exchanges.flat().length);
  });
  t.doesNotThrow(() => fc.assert(property, run));
  t.ok(
    Object.values(seen).every((times) => times > 30),
    JSON.stringify(seen),
  );
});

t.test("drops nothing that would have fitted", async (t) => {
  const property = fc.property(cases, (given) => {
    const fitted = fastFit(given);
    if (!fitted) return;
    const has = (id) => present(fitted).some(({ receipt }) => receipt.id === id);
    const lines =
      fitted.sections
        .find(({ receipt }) => receipt.id === "memory")
        ?.passage.chunks.slice(1, -1)
        .map((chunk) => chunk.text) ?? [];
    const chosen = {
      state: [...given.state.keys()].filter((n) => has(`render.${n}`)),
      documents: [...given.documents.keys()].filter((n) => has(`doc.${n}`)),
      memory: [...given.memory.keys()].filter((n) => lines[0] === given.memory[n].line && lines.shift()),
      summary: has("summary"),
      exchanges: fitted.kept.length,
    };
    assert.ok(costOf(given, chosen) <= given.limit);

    const oneMore = (kind) =>
      [...given[kind].keys()]
        .filter((n) => !chosen[kind].includes(n))
        .map((n) => ({ [kind]: [...chosen[kind], n] }));
    const additions = [
      ...oneMore("state"),
      ...oneMore("documents"),
      ...oneMore("memory").filter(({ memory }) => trueCount(memoryText(given, memory)) <= given.memoryTokens),
      ...(given.summary && !chosen.summary ? [{ summary: true }] : []),
      ...(mayTake(given, chosen) ? [{ exchanges: chosen.exchanges + 1 }] : []),
    ];
    for (const addition of additions) assert.ok(costOf(given, { ...chosen, ...addition }) > given.limit);
  });
  t.doesNotThrow(() => fc.assert(property, run));
});

t.test("counts a cut again after moving it back, since a shorter start can have more tokens", async (t) => {
  // The longest start that fits ends inside the family, and the boundary before that does not fit.
  const size = (candidate) => (candidate === `abcdefg${CUT_MARK}` ? Infinity : candidate.length);
  t.equal(runWhole(cutToTokens("abcdefg👩‍👩‍👧 and more", CUT_MARK.length + 9, size)), `abcdef${CUT_MARK}`);
});

t.test("cuts on a grapheme boundary, within the budget, mark included", async (t) => {
  const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
  const pieces = fc.constantFrom("🇵🇹", "👨‍👩‍👧", "e\u0301\u0323", "\r\n", "한", "क्षि", "word ", "a");
  const property = fc.property(some(pieces, 300), fc.integer({ min: 5, max: 400 }), (parts, budget) => {
    const whole = parts.join("");
    fc.pre(trueCount(whole) > budget);
    const cut = runWhole(cutToTokens(whole, budget, count));
    const start = cut.slice(0, -"… [cut]".length);
    assert.equal(cut, `${whole.slice(0, start.length)}… [cut]`);
    assert.equal(graphemes.segment(whole).containing(start.length).index, start.length);
    assert.ok(trueCount(cut) <= budget && trueCount(cut) > budget - 12);
  });
  t.doesNotThrow(() => fc.assert(property, { ...run, numRuns: 150 }));
});
