import fc from "fast-check";
import t from "tap";
import { stringifyExact } from "../../src/base/json.js";
import { readFields } from "../../src/definition/folder/data-file.js";
import { Findings } from "../../src/base/findings.js";
import { listOf } from "../../src/definition/folder/place.js";
import { matchLines } from "../support/folder.js";

function read(text, file = "mullion.yaml") {
  const findings = new Findings();
  const value = readFields({ file, text, base: "", maxDepth: 128 }, findings)?.value;
  return {
    value,
    said: listOf(findings).map(({ line, severity, message }) => `${line} ${severity} ${message}`),
  };
}

t.test("where text is meant, a value stays as it was typed", async (t) => {
  const { value, said } = read(`
agents:
  a:
    prompt: 404
    model: 4.10
    memoryWindow: 10
    variables: { zip: 01234, release: 1.10, day: 2026-01-02, on: true, country: no, hex: 0x1F, e: 1e3, at: 12:30 }
tools:
  1.50: { when: false }
`);
  t.same(said, []);
  t.strictSame(value, {
    agents: {
      a: {
        prompt: "404",
        model: "4.10",
        memoryWindow: 10,
        variables: {
          zip: "01234",
          release: "1.10",
          day: "2026-01-02",
          on: "true",
          country: "no",
          hex: "0x1F",
          e: "1e3",
          at: "12:30",
        },
      },
    },
    tools: { "1.50": { when: "false" } },
  });
});

t.test("a schema's own types decide what is text in it", async (t) => {
  const { value } = read(`
ambient:
  scope:
    required: [2024]
    properties:
      type: { type: [string, null], default: null }
      title: true
      release: { type: string, enum: [1.10, 2], description: 1.0 }
      size: { type: number, enum: [1.10, 2] }
    default: { title: 7, type: null }
`);
  t.strictSame(value.ambient.scope, {
    required: ["2024"],
    properties: {
      type: { type: ["string", "null"], default: null },
      title: true,
      release: { type: "string", enum: ["1.10", "2"], description: "1.0" },
      size: { type: "number", enum: [1.1, 2] },
    },
    default: { title: 7, type: null },
  });
});

t.test("a number too large for JavaScript is kept exactly", async (t) => {
  const json = '{"a":9223372036854775807,"b":1e400,"c":0.1234567890123456789012}';
  t.equal(stringifyExact(read("a: 9223372036854775807\nb: 1e400\nc: +.1234567890123456789012").value), json);
  t.equal(stringifyExact(read(json, "mullion.json").value), json);
});

t.test("a YAML 1.1 directive brings back none of its guesses", async (t) => {
  t.strictSame(read("%YAML 1.1\n---\na: no\nb: 2026-01-02\nc: 1:30").value, {
    a: "no",
    b: "2026-01-02",
    c: "1:30",
  });
});

t.test("anchors and merges work, and a map's own keys win", async (t) => {
  const { value } = read(
    "a: &base { x: 1, y: 1 }\nb: { y: 2, <<: *base }\nc: { <<: [*base], x: 3 }\nd: *base",
  );
  t.strictSame(value, { a: { x: 1, y: 1 }, b: { x: 1, y: 2 }, c: { x: 3, y: 1 }, d: { x: 1, y: 1 } });
});

t.test("what YAML would change without a word gets a warning", async (t) => {
  matchLines(
    t,
    read("a: Quote ticket #12 first\nb: 007\nc: fine # a comment\nd: { title: Red, or green }").said,
    [
      /^1 warning .*"#12 first" as a comment/,
      /^2 warning 007 is read as the number 7/,
      /^4 warning "or green" is read as a key/,
    ],
  );
});

const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);

for (const [fault, text, expected, file] of [
  ["a repeated key", "a: 1\nb: 2\na: 3", /^3 fault "a" is given twice, here and on line 1/],
  ["keys that differ only in quotes", '1: a\n"1": b', /^2 fault "1" is given twice/],
  ["an alias bomb", ["k0: &k0 [x]", ...bomb].join("\n"), /fault Aliases repeat/],
  ["an alias that holds itself", "a: &a [*a]", /^1 fault .* contain itself/],
  ["a merge of itself", "a: &a { <<: *a }", /^1 fault .* contain itself/],
  ["an alias with no anchor", "a: 1\nb: *bold*", /^2 fault No anchor/],
  ["a template with no quotes", "a: 1\ntext: {{ scope.name }}", /^2 fault .* put it in quotes/],
  ["a template, then text", "a: 1\ntext: {{ scope.name }} is here", /^2 fault .* in quotes/],
  ["a colon in plain text", "a: 1\ntext: Note: this", /^2 fault .* needs quotes/],
  ["a tab", "a:\n\tb: 1", /^2 fault .* Indent with spaces/],
  ["an indent of no-break spaces", "a:\n\u00a0\u00a0b: 1", /^2 fault .* no-break space/],
  ["a no-break space after a key", "a:\n  b:\u00a01\n  c: 2", /^2 fault .* no-break space/],
  ["a pasted Markdown fence", "```yaml\na: 1\n```", /^1 fault This is a Markdown fence/],
  [
    "a merge conflict",
    "a: 1\n<<<<<<< ours\nb: 1\n=======\nb: 2\n>>>>>>> theirs",
    /^2 fault .* merge conflict/,
  ],
  ["a tag", "a: !include other.yaml", /^1 fault .* Tags are not supported/],
  ["infinity", "a: .inf", /^1 fault JSON has no number/],
  ["a second document", "a: 1\n---\nb: 2", /^2 fault A second YAML document/],
  ["a list at the top", "- a", /^1 fault Expected keys/],
  ["deep nesting", `a: ${"[".repeat(5000)}${"]".repeat(5000)}`, /^1 fault .* nested too deep/],
  ["a repeated key in JSON", '{\n"a": 1,\n"a": 2}', /^3 fault "a" is given twice/, "mullion.json"],
  ["a missing comma in JSON", '{\n"a": 1\n"b": 2}', /^3 fault This is not valid JSON/, "mullion.json"],
  ["a Python value in JSON", '{\n"a": True\n\n}', /^2 fault This is not valid JSON/, "mullion.json"],
]) {
  t.test(`${fault} is a fault on its line`, async (t) => {
    const { value, said } = read(text, file);
    t.equal(value, undefined);
    matchLines(t, said, [expected]);
  });
}

t.test("JSON may have comments and trailing commas", async (t) => {
  const text = '// top\n{\n\t"a": "http://x/*y*/,]", /* why\n */ "b": [1, 2,], // last\n}';
  t.strictSame(read(text, "mullion.json").value, { a: "http://x/*y*/,]", b: [1, 2] });
});

t.test("any JSON reads as JSON.parse reads it", async (t) => {
  const maps = fc.dictionary(
    fc.string({ unit: "binary" }),
    fc.jsonValue({ stringUnit: "binary", maxDepth: 3 }),
  );
  const same = fc.property(maps, fc.constantFrom(0, 2, "\t"), (map, indent) => {
    const text = JSON.stringify(map, null, indent);
    return stringifyExact(read(text, "mullion.json").value) === JSON.stringify(map);
  });
  t.doesNotThrow(() => fc.assert(same, { seed: 1, numRuns: 300 }));
});
