import t from "tap";
import { EXEMPTIONS, isExempt, used } from "./exemptions.js";
import { PAGES } from "./pages.js";
import { startReader } from "./reader.js";
import { isShortened } from "./shown.js";

const timeout = 600_000;
t.setTimeout(timeout);
t.jobs = 2;

await Promise.all(
  PAGES.map(({ name, blocks }) =>
    t.test(name, { timeout }, async (t) => {
      const reader = await startReader(t, name);
      for (const block of blocks) {
        const { language, code, line } = block;
        // A shell block's commands are exempt one by one.
        if (isExempt(name, language === "sh" ? "" : code, language)) continue;
        t.comment(`${name}:${line}`);
        if (Object.hasOwn(reader, language)) await reader[language](block);
        else t.fail(`${name}:${line} is neither run nor exempt`);
      }
    }),
  ),
);

t.test("every exemption is still needed", async (t) => {
  const stale = EXEMPTIONS.filter((exemption) => !used.has(exemption));
  t.same(stale, []);
});

t.test("a shown answer may leave things out, but not differ", async (t) => {
  const actual = { text: "a b c", list: [1, 2, 3], other: null };
  t.ok(isShortened({ text: "a … c", list: [1, 3] }, actual));
  for (const shown of [{ text: "a" }, { text: "… b" }, { list: [3, 1] }, { list: [] }, { missing: null }])
    t.notOk(isShortened(shown, actual), JSON.stringify(shown));
});
