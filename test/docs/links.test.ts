import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import t from "tap";
import { PAGES, readPage, ROOT } from "./pages.js";

/** The anchors that GitHub gives a page's headings. */
function anchorsOf({ prose }) {
  const seen = new Map();
  return [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) => {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const repeats = seen.get(slug) ?? 0;
    seen.set(slug, repeats + 1);
    return repeats ? `${slug}-${repeats}` : slug;
  });
}

function linksOf({ name, prose }) {
  return [...prose.replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([link, path, anchor]) => ({ link, anchor, target: path ? posix.join(name, "..", path) : name }),
  );
}

t.test("every relative link leads to a file, and to a heading in it", async (t) => {
  const leads = ({ target, anchor }) =>
    existsSync(join(ROOT, target)) && (!anchor || anchorsOf(readPage(target)).includes(anchor));
  for (const page of PAGES) {
    const broken = linksOf(page).filter((link) => !leads(link));
    t.same(broken, [], page.name);
  }
});

t.test("the README leads to every page", async (t) => {
  const linked = linksOf(readPage("README.md")).map(({ target }) => target);
  const missing = PAGES.map(({ name }) => name).filter(
    (name) => name.startsWith("docs/") && !linked.includes(name),
  );
  t.same(missing, []);
});

t.test("every npm script that is named exists", async (t) => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const { name, prose, blocks } of PAGES) {
    const text = [prose, ...blocks.map(({ code }) => code)].join("\n");
    for (const [, script] of text.matchAll(/npm run (\w[\w:-]*)/g))
      t.ok(scripts[script], `${name}: ${script}`);
  }
});
