import fc from "fast-check";
import t from "tap";
import { parse, stringify } from "yaml";
import { stringifyExact } from "../../src/base/json.js";
import { Findings } from "../../src/base/findings.js";
import { listOf } from "../../src/definition/folder/place.js";
import { readMarkdown } from "../../src/definition/folder/front-matter.js";

function read(text) {
  const findings = new Findings();
  const markdown = readMarkdown({ file: "SKILL.md", text, base: "/skills/x", maxDepth: 128 }, findings);
  return { ...markdown, value: markdown?.fields?.value, findings: listOf(findings) };
}

for (const [typed, description] of [
  ["description: Use when: the user asks", "Use when: the user asks"],
  ["description: First line\n  and then: more", "First line and then: more"],
  ["description: First line\nwrapped with no indent", "First line wrapped with no indent"],
  ['description: "Quoted" and more', '"Quoted" and more'],
  ['description: "Say "hello" twice"', 'Say "hello" twice'],
  ["description: 'It's here'", "It's here"],
  ['description: "Yes" or "no"', '"Yes" or "no"'],
  ['description: "Never closed', '"Never closed'],
  ['description: "In C:\\docs"', "In C:\\docs"],
  ["description: [beta] Does things", "[beta] Does things"],
  ["description: **Bold** start", "**Bold** start"],
  ["description: `code` first", "`code` first"],
  ["description: @mentions first", "@mentions first"],
  ["description: {{ name }}", "{{ name }}"],
  ["description: !important thing", "!important thing"],
  ["description:No space", "No space"],
  ["description:\u00a0No-break space", "No-break space"],
  ["description：全角", "全角"],
  ["description: >-\n\tIndented with\n\ta tab", "Indented with a tab"],
]) {
  t.test(`nearly YAML: ${JSON.stringify(typed)}`, async (t) => {
    const { value, findings, fields } = read(`---\nname: x\n${typed}\nlist: [a, b]\n---\nBody`);
    t.strictSame(value, { name: "x", description, list: ["a", "b"] });
    t.match(findings, { length: 1, 0: { severity: "warning", line: 3 } });
    t.equal(fields.places.get("/list").line, 3 + typed.split("\n").length, "later lines keep their numbers");
  });
}

for (const text of [
  "\n\n---\nname: x\n---\nBody",
  "--- \nname: x\n---\t\n\nBody\n\n",
  "---\nname: x\n...\nBody",
  "----\nname: x\n----\nBody",
  "—\nname: x\n—\nBody",
  " ---\n name: x\n ---\nBody",
  "<!--\nA licence.\n-->\n---\nname: x\n---\nBody",
  "---\n# A comment\n  name: x\n---\nBody",
]) {
  t.test(`finds the fences in ${JSON.stringify(text)}`, async (t) => {
    const { value, body, findings } = read(text);
    t.strictSame({ value, body, findings }, { value: { name: "x" }, body: "Body", findings: [] });
  });
}

t.test("rules in the body and in a block of text are not fences", async (t) => {
  const { value, body } = read("---\ndescription: |\n  a\n  ---\n  b\n---\nOne\n\n---\n\nTwo");
  t.strictSame({ value, body }, { value: { description: "a\n---\nb\n" }, body: "One\n\n---\n\nTwo" });
});

t.test("a file that opens with a rule keeps all its text", async (t) => {
  for (const text of ["---\nBe kind.\n---\nAlways.", "---\n# Title\n\nBe kind.\n\n---\nAlways."]) {
    t.match(read(text), { body: text, findings: [{ severity: "warning" }] });
  }
});

t.test("front matter that cannot be told from the body is a fault", async (t) => {
  t.match(read("\n---\nname: x\nBody").findings, [{ severity: "fault", line: 2, message: /never ends/ }]);
  t.match(read('+++\nname = "x"\n+++\nBody').findings, [{ severity: "fault", message: /TOML/ }]);
  const lostFence = read("---\nname: x\ndescription: y\n\n# Title\n\nFirst part.\n\n---\n\nSecond part.");
  t.match(lostFence.findings, [{ severity: "fault" }], "a later rule is not taken for the missing fence");
});

t.test("valid YAML is read as YAML, and the body is untouched", async (t) => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1 :#-'\"\n{}[]*&!|>é\t") });
  const maps = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), fc.oneof(text, fc.array(text)), {
    minKeys: 1,
  });
  const holds = fc.property(maps, text, (map, rest) => {
    const { value, body } = read(`---\n${stringify(map)}---\nA${rest}Z\n`);
    return JSON.stringify(value) === JSON.stringify(parse(stringify(map))) && body === `A${rest}Z`;
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 2, numRuns: 400 }));
});

t.test("any text gives JSON or a fault, on a line that the file has", async (t) => {
  const pieces = [
    "\n",
    "\n",
    "\n  ",
    "\t",
    " ",
    "---",
    "...",
    "name",
    "b",
    ":",
    ": ",
    "- ",
    "? ",
    "&a ",
    "*a",
    "<<: ",
  ];
  const more = [
    "!!binary ",
    "!!int ",
    "!x ",
    "%YAML",
    "1e999",
    "+1.",
    "0o7",
    "__proto__",
    "\u2028",
    "\u00a0",
    "<!--",
  ];
  const soup = fc.string({ unit: fc.constantFrom(...pieces, ...more, ..."\"'{}[],|>#\\@`"), maxLength: 30 });
  const holds = fc.property(soup, fc.constantFrom("", "name: "), (inside, start) => {
    const text = `---\n${start}${inside}\n---\nThe end`;
    const { value = {}, body, findings } = read(text);
    JSON.parse(stringifyExact(value));
    const faulty = findings.some(({ severity }) => severity === "fault");
    const onItsLines = findings.every(({ line }) => line >= 1 && line <= text.split("\n").length);
    return onItsLines && (faulty ? body === undefined : body.endsWith("The end"));
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 3, numRuns: 2000 }));
});
