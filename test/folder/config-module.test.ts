import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { loadFolder } from "../../src/definition/folder/index.js";
import { folderWith, load, matchLines } from "../support/folder.js";

const packages = async () => ({ mullion: { word: "ours" }, zod: { word: "ours" } });
const installed = (name) => ({ [`node_modules/${name}/index.js`]: 'exports.word = "theirs";' });
const BOTH = 'import { word as a } from "mullion"; import { word as b } from "zod"; export default { a, b };';

for (const extension of ["ts", "js", "mjs"]) {
  t.test(
    `a .${extension} config imports packages that are not installed, and each load sees the last edit`,
    async (t) => {
      const [config, part] = [`mullion.config.${extension}`, `part.${extension}`];
      const dir = folderWith(t, { [config]: BOTH, "package.json": '{"type":"module"}' });
      const read = async () => (await loadFolder(dir, { packages })).definition;
      t.same(await read(), { a: "ours", b: "ours" });

      writeFileSync(join(dir, config), `import { c } from "./${part}"; export default await { c };`);
      for (const n of [1, 2]) {
        writeFileSync(join(dir, part), `import { word } from "mullion"; export const c = word + ${n};`);
        t.same(await read(), { c: `ours${n}` });
      }
    },
  );
}

t.test("the folder's own zod wins, and its own mullion does not", async (t) => {
  const files = { "mullion.config.ts": BOTH, ...installed("zod"), ...installed("mullion") };
  t.same((await load(t, files, { packages })).definition, { a: "ours", b: "theirs" });
});

t.test("createRuntime's own options are set aside, with the flag to use", async (t) => {
  const { definition, warnings } = await load(t, {
    "mullion.config.js": 'export default { db: "a.db", agents: {} };',
  });
  t.strictSame(definition, { agents: {} });
  matchLines(t, warnings, [/"db" is not used by the command. Use --db/]);
});

for (const [fault, source, expected] of [
  [
    "an error that is thrown",
    '\n\nthrow new Error("No.");',
    /^mullion.config.ts:3 This could not be run: No\.$/,
  ],
  ["a syntax error", "\nexport default {{", /^mullion.config.ts:2 This could not be run: /],
  ["a missing import", 'import "./gone.js";', /^mullion.config.ts.* Cannot find module/],
  ["no default export", "export const agents = {};", /^mullion.config.ts Export what createRuntime takes/],
]) {
  t.test(`${fault} is a fault`, async (t) => {
    matchLines(t, (await load(t, { "mullion.config.ts": source })).faults, [expected]);
  });
}
