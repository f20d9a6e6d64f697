import fc from "fast-check";
import t from "tap";
import { DEFAULT_CAPACITY } from "../../routes/pipeline/traffic.js";
import { runWhole } from "../../src/base/pace.js";
import { Defect } from "../../src/core/defect.js";
import { parseExact, stringifyExact } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { parseInSlices, readJson } from "../../src/request/read-json.js";

const limits = { ...DEFAULT_LIMITS, ...DEFAULT_CAPACITY };

function outcome(parse, refusal) {
  try {
    return stringifyExact(parse());
  } catch (error) {
    if (error instanceof refusal) return "refused";
    throw error;
  }
}

const agrees = (text, slice) =>
  outcome(() => runWhole(parseInSlices(text, limits, slice)), Defect) ===
  outcome(() => parseExact(text), SyntaxError);

const slices = fc.integer({ min: 1, max: 12 });
const tokens = [
  "[",
  "]",
  "{",
  "}",
  ",",
  ",",
  ":",
  " ",
  "1",
  "null",
  '"a"',
  '"a":',
  '"',
  "\\",
  "[1,2]",
  "1e999",
];
const runs = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) };

t.test("reads any JSON as it is read whole", async (t) => {
  const texts = fc
    .tuple(fc.jsonValue(), fc.nat(1))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  t.doesNotThrow(() => fc.assert(fc.property(texts, slices, agrees), runs));
  const tricky =
    '{"b":1,"__proto__":[1,{"__proto__":2,"x":3}],"2":["\\\\","\\",]"],"b":[9007199254740993,2]}';
  for (let slice = 1; slice < tricky.length; slice++) t.ok(agrees(tricky, slice));
});

t.test("refuses what is refused whole", async (t) => {
  const token = fc.constantFrom(...tokens);
  const soup = fc.array(token, { maxLength: 10 }).map((parts) => parts.join(""));
  const damaged = fc.tuple(fc.json(), fc.nat(), fc.nat(2), token).map(([text, place, cut, added]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + cut);
  });
  t.doesNotThrow(() => fc.assert(fc.property(fc.oneof(soup, damaged), slices, agrees), runs));
  for (const text of [
    "[1,2,]",
    "[,1]",
    "[[1,2] 3]",
    "[3 [1,2]]",
    "[[1,2][3]]",
    "[1,2],",
    "{[1,2]}",
    "[1,2]]",
    " ",
  ]) {
    t.ok(agrees(text, 1), text);
  }
});

t.test("pauses through a long text, and refuses deep nesting as soon as it is met", async (t) => {
  const long = JSON.stringify({ rows: Array.from({ length: 400_000 }, () => ({})) });
  t.ok([...parseInSlices(long, limits)].length >= 8);
  t.equal((await readJson(long, limits)).rows.length, 400_000);
  t.throws(() => parseInSlices("[".repeat(10_000_000), limits).next(), {
    facts: { limit: "nestingDepth" },
  });
});

t.test("bounds the values of a text and the keys of an object", async (t) => {
  t.strictSame(await readJson("[1,2,3]", { ...limits, jsonValues: 3, objectKeys: 1 }), [1, 2, 3]);
  await t.rejects(readJson("[1,2,[3]]", { ...limits, jsonValues: 3 }), { facts: { limit: "jsonValues" } });
  t.strictSame(await readJson('{"a":1,"b":2}', { ...limits, objectKeys: 2 }), { a: 1, b: 2 });
  await t.rejects(readJson('{"a":1,"b":2,"c":3}', { ...limits, objectKeys: 2 }), {
    facts: { limit: "objectKeys" },
  });
});
