import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { figure } from "../../core/defect.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";
import { textOf } from "./text.js";

export interface Entry {
  /** In composed form: macOS may store an accent apart from its letter. */
  readonly name: string;
  /** Relative to the folder, with forward slashes. */
  readonly file: string;
  /** `other` is a broken link, a pipe or a device. */
  readonly kind: "file" | "folder" | "other";
  /** Where it is on this machine, with links resolved. Never part of a definition. */
  readonly real: string;
}

// What systems, editors and package managers leave behind.
const LITTER = /^\.|~$|^~\$|^#.*#$|^(thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules)$/i;

export const isLitter = (name: string): boolean => LITTER.test(name);

/** Reads a folder's files. What cannot be read becomes a fault. */
export class Files {
  constructor(
    private readonly findings: Findings<Place>,
    private readonly maxBytes: number,
  ) {}

  /** In code unit order, which no file system or locale changes. */
  async list(folder: Pick<Entry, "file" | "real">): Promise<Entry[]> {
    const names = await readdir(folder.real).catch((error: unknown) => {
      this.findings.fault({ file: folder.file }, `This folder cannot be read: ${causeOf(error)}.`);
      return [];
    });
    const entries = await Promise.all(names.filter((n) => !isLitter(n)).map((n) => entryOf(folder, n)));
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async text({ file, real }: Entry): Promise<string | undefined> {
    let cause: string;
    try {
      const stats = await stat(real);
      if (!stats.isFile()) cause = "it is not a regular file";
      else if (stats.size > this.maxBytes) cause = `it is over ${figure(this.maxBytes)} bytes`;
      else return textOf(await readFile(real), file, this.findings);
    } catch (error) {
      cause = causeOf(error);
    }
    this.findings.fault({ file }, `This file cannot be read: ${cause}.`);
    return undefined;
  }
}

async function entryOf(folder: Pick<Entry, "file" | "real">, stored: string): Promise<Entry> {
  const name = stored.normalize("NFC");
  const file = folder.file === "." ? name : `${folder.file}/${name}`;
  const path = join(folder.real, stored);
  try {
    const [real, stats] = await Promise.all([realpath(path), stat(path)]);
    return { name, file, real, kind: stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "other" };
  } catch {
    return { name, file, real: path, kind: "other" };
  }
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist, or is a link to something that does not",
  ELOOP: "it is a link that leads back to itself",
  EACCES: "permission is denied",
  ENOTDIR: "it is a file, where a folder is expected",
};

function causeOf(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}
