import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { attempt, inRepository } from "../support/programs.ts";

const FILES = {
  passes: `t.test("a", async (t) => { t.ok(1); t.ok(2); });
    t.test("group", async (t) => { await t.test("b", async (t) => t.ok(1)); await t.test("c", async (t) => t.ok(1)); });`,
  skips: 't.test("d", { skip: "needs a unicorn" }, async () => {});',
  fails: 't.test("e", async (t) => { t.equal(1, 2); t.equal(3, 4); }); t.test("f", async (t) => t.ok(1));',
  throws: 't.test("g", async () => { throw new Error("out of cheese"); });',
  exits: 't.test("h", async (t) => t.ok(1)); t.teardown(() => process.exit(3));',
  breaks: 'import "./missing.js";',
};

// Inside the project, so that the files are modules.
mkdirSync(inRepository(".cache"), { recursive: true });
const folder = mkdtempSync(inRepository(".cache/tally-"));
t.teardown(() => rmSync(folder, { recursive: true }));
const pathOf = (name) => join(folder, `${name}.test.ts`);
for (const [name, text] of Object.entries(FILES))
  writeFileSync(pathOf(name), `import t from "tap";\n${text}`);

const runTests = (names) =>
  attempt(process.execPath, ["--import", "tsx", "scripts/test/run.ts", ...names.map(pathOf)], {
    cwd: inRepository(""),
  });

t.test("counts tests, not assertions or groups, and says why one was skipped", async (t) => {
  t.match(await runTests(["passes", "skips"]), {
    code: 0,
    stdout: /skipped d: needs a unicorn .*\n3 passed, 0 failed, 1 skipped\n$/,
  });
});

t.test("counts each kind of failure once, and fails", async (t) => {
  const { code, stdout } = await runTests(["fails", "throws", "breaks", "passes", "exits"]);
  t.equal(code, 1);
  t.match(stdout, /FAILED g .*\n  message: out of cheese/);
  t.match(stdout, /FAILED \S+exits.test.ts did not finish/);
  t.match(stdout, /\n4 passed, 4 failed\n$/);
});
