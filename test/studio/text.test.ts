import { execFileSync } from "node:child_process";
import fc from "fast-check";
import t from "tap";
import { withValueAt } from "../../studio/src/text/json.js";
import { indent, memberTexts } from "../../studio/src/text/json-text.js";
import { fold, rowsOf } from "../../studio/src/views/compare/diff-lines.js";
import { blankOf, shapeOf } from "../../studio/src/views/run/scope-shape.js";
import { providerCurl } from "../../studio/src/window/curl.js";

t.test("indents and slices JSON as a parse would", async (t) => {
  const property = fc.property(fc.jsonValue(), fc.string(), (value, name) => {
    const json = JSON.stringify({ list: [0, { [name]: value }], last: [] });
    return (
      indent(json) === JSON.stringify(JSON.parse(json), null, 2) &&
      ["list", 1, name].reduce((text, step) => memberTexts(text).get(step), json) === JSON.stringify(value)
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test("keeps the digits and the key order that a parse would change", async (t) => {
  t.equal(indent('{"2":9007199254740993,"1":1.0}'), '{\n  "2": 9007199254740993,\n  "1": 1.0\n}');
});

t.test("a shell runs nothing from a copied curl command", async (t) => {
  const json = JSON.stringify({ text: "it's $(echo ran) `echo ran` $HOME \\ \nJSON\n" });
  // curl is stood in for by a function that prints its URL and its input.
  const run = (command) =>
    execFileSync("sh", ["-c", `curl() { echo "$1"; cat; }\n${command}`], { encoding: "utf8" });
  t.equal(
    run(providerCurl("gemini", "a'$(echo ran)", json)),
    `https://generativelanguage.googleapis.com/v1beta/models/a'%24(echo%20ran):generateContent\n${json}\n`,
  );
});

t.test("folds the lines far from a change", async (t) => {
  const edits = [
    { op: "keep", text: "1\n2\n3\n4\n5\nthe " },
    { op: "add", text: "new\n" },
    { op: "keep", text: "line\n7\n8\n9" },
  ];
  const shown = fold(rowsOf(edits)).map((row) => row.edits?.map(({ text }) => text).join("") ?? row);
  t.strictSame(shown, [3, "4", "5", "the new\nline", "7", "8", "9"]);
});

t.test("makes a form of references, nullable unions and a schema that contains itself", async (t) => {
  const shape = shapeOf({
    $defs: { plan: { enum: ["solo"] }, person: { properties: { boss: { $ref: "#/$defs/person" } } } },
    required: ["team", "owner"],
    properties: {
      plan: { $ref: "#/$defs/plan" },
      team: { anyOf: [{ type: "string" }, { type: "null" }] },
      owner: { $ref: "#/$defs/person" },
      trial: { type: "boolean" },
      roles: { type: "array" },
      anything: true,
    },
  });
  t.same(
    shape.fields.map((field) => field.shape.control),
    ["choice", "text", "group", "choice", "json", "json"],
  );
  t.equal(shape.fields[2].shape.fields[0].shape.control, "json");
  t.strictSame(blankOf(shape, true), { team: null, owner: {} });
});

t.test("edits a member of any name", async (t) => {
  t.equal(
    JSON.stringify(withValueAt({}, ["__proto__", "constructor"], 1)),
    '{"__proto__":{"constructor":1}}',
  );
});
