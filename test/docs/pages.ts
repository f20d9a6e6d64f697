import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FENCED = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

/** A Markdown file, named from the repository's root: its code blocks, and the prose around them. */
export function readPage(name) {
  const text = readFileSync(join(ROOT, name), "utf8");
  const blocks = [...text.matchAll(FENCED)].map((match) => ({
    language: match[1],
    code: match[2],
    line: text.slice(0, match.index).split("\n").length,
    followsBlock: text.slice(0, match.index).trimEnd().endsWith("```"),
  }));
  return { name, blocks, prose: text.replace(FENCED, "") };
}

export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).map((file) => `docs/${file}`),
  ...readdirSync(join(ROOT, "examples")).map((folder) => `examples/${folder}/README.md`),
]
  .filter((name) => name.endsWith(".md") && existsSync(join(ROOT, name)))
  .map(readPage);
