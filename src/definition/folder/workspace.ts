import type { Entry } from "./files.js";
import { tidyText } from "./front-matter.js";
import { onlyOne, type Reading } from "./reading.js";

/** In the order in which they enter a window. */
export const WORKSPACE_FILES = ["SOUL", "IDENTITY", "AGENTS", "USER", "TOOLS"];

export async function readWorkspaceFiles(reading: Reading, entries: readonly Entry[]): Promise<void> {
  for (const stem of WORKSPACE_FILES) {
    const entry = onlyOne(entries, new RegExp(`^${stem}\\.md$`, "i"), reading.findings);
    const text = entry && (await readText(reading, entry));
    if (entry && text) reading.draft.putWorkspaceFile(`${stem}.md`, text, { file: entry.file, line: 1 });
  }
}

/** `memory/MEMORY.md` is the long-term memory that every subject shares. */
export async function readMemory(reading: Reading, folder: Entry): Promise<void> {
  const { files, findings, draft } = reading;
  const entries = await files.list(folder);
  const entry = onlyOne(entries, /^memory\.md$/i, findings);
  const text = entry && (await readText(reading, entry));
  if (entry && text) draft.put(["workspace", "memory"], text, new Map([["", { file: entry.file, line: 1 }]]));
  for (const { file } of entries.filter((other) => other !== entry)) {
    findings.warn({ file }, "Not loaded. Shared memory is read from memory/MEMORY.md only.");
  }
}

async function readText({ files, findings }: Reading, entry: Entry): Promise<string | undefined> {
  const text = await files.text(entry);
  if (text?.trim() === "") findings.warn({ file: entry.file }, "This file is empty, so it is left out.");
  return text && tidyText(text);
}
