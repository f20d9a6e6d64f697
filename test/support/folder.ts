import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadFolder } from "../../src/definition/folder/index.js";
import { describePlace } from "../../src/definition/folder/place.js";

/** A temporary folder. Each file is its text, its bytes, or `{ link: target }`. */
export function folderWith(t, files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "mullion-folder-"));
  t.teardown(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "object" && "link" in content) symlinkSync(content.link, path);
    else writeFileSync(path, content);
  }
  return dir;
}

/** Loads such a folder. Its faults and warnings are lines of the form `file:line message`. */
export async function load(t, files, options?) {
  const folder = await loadFolder(folderWith(t, files), options);
  const lines = (severity) =>
    folder.findings.filter((f) => f.severity === severity).map((f) => `${describePlace(f)} ${f.message}`);
  return { ...folder, faults: lines("fault"), warnings: lines("warning") };
}

export const skillText = (name, body = "Do it.") =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

/** One pattern for each line, and no line more. */
export function matchLines(t, lines, patterns) {
  t.match({ count: lines.length, lines }, { count: patterns.length, lines: patterns });
}
