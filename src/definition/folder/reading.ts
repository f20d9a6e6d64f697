import type { DataFile } from "./data-file.js";
import type { Draft } from "./draft.js";
import type { Entry, Files } from "./files.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";

/** What each part of the loader is handed. */
export interface Reading {
  readonly files: Files;
  readonly draft: Draft;
  readonly findings: Findings<Place>;
  readonly maxDepth: number;
}

/** Reads a file and parses it, for the part of the definition at `base`. Nothing after a fault. */
export async function parseEntry<Parsed>(
  { files, findings, maxDepth }: Reading,
  entry: Entry,
  base: string,
  parse: (data: DataFile, findings: Findings<Place>) => Parsed | undefined,
): Promise<Parsed | undefined> {
  const text = await files.text(entry);
  if (text?.trim() === "") findings.warn({ file: entry.file }, "This file is empty.");
  return text === undefined ? undefined : parse({ file: entry.file, text, base, maxDepth }, findings);
}

/** The one entry whose name matches. Two, such as `SOUL.md` and `soul.md`, are a fault. */
export function onlyOne(
  entries: readonly Entry[],
  name: RegExp,
  findings: Findings<Place>,
): Entry | undefined {
  const [first, ...others] = entries.filter((entry) => name.test(entry.name));
  for (const { file } of others)
    findings.fault({ file }, `${first?.file} has the same job. Keep one of the two.`);
  return first;
}
