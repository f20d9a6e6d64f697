import { type FSWatcher, watch } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { type Entry, Files, isLitter } from "../definition/folder/files.js";
import { Findings } from "../base/findings.js";
import { CONFIG_MODULE, LOADED_NAME } from "../definition/folder/index.js";
import { reportFailure } from "./failure.js";

// An editor's save, or a checkout, is many events.
const QUIET_MS = 100;
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$/i;

/** A real folder, and the names in it that matter. A database or a log beside them changes all the time. */
interface Target {
  readonly folder: string;
  readonly matters: (name: string) => boolean;
}

/**
 * Calls `reload` once a folder's edits have settled, never twice at once. Folders are watched one by one,
 * as the loader finds them: a recursive watcher misses what links lead to, or follows their loops for ever.
 */
export async function watchFolder(dir: string, reload: () => Promise<void>): Promise<void> {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let reloading = Promise.resolve();

  function schedule(): void {
    clearTimeout(timer);
    // Watching comes first, so that an edit in a new folder is either read or noticed.
    timer = setTimeout(
      () => (reloading = reloading.then(rewatch).then(reload).catch(reportFailure)),
      QUIET_MS,
    );
  }

  async function rewatch(): Promise<void> {
    const fresh = (await findTargets(dir)).flatMap((target) => watchTarget(target, schedule) ?? []);
    for (const watcher of watchers) watcher.close();
    watchers = fresh;
  }

  await rewatch();
}

function watchTarget({ folder, matters }: Target, changed: () => void): FSWatcher | undefined {
  try {
    const watcher = watch(folder, (_, name) => {
      if (name === null || (!isLitter(name) && matters(name))) changed();
    });
    return watcher.on("error", changed);
  } catch (error) {
    // A folder that has just gone is reported by its parent.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") reportFailure(error);
    return undefined;
  }
}

async function findTargets(dir: string): Promise<Target[]> {
  // The loader reports what cannot be read.
  const files = new Files(new Findings(), 0);
  const root = await realpath(dir);
  const entries = await files.list({ file: ".", real: root });
  const isImportable = (name: string) => IMPORTABLE.test(name);
  const targets: Target[] = [{ folder: root, matters: (name) => LOADED_NAME.test(name) }];
  const seen = new Set([root]);

  async function add(entry: Entry, matters: Target["matters"]): Promise<void> {
    const { real, kind } = entry;
    if (kind === "file" && matters(entry.name)) {
      // It may be a link to a file elsewhere.
      targets.push({ folder: dirname(real), matters: (name) => name === basename(real) });
    } else if (kind === "folder" && !seen.has(real)) {
      seen.add(real);
      targets.push({ folder: real, matters });
      for (const inner of await files.list(entry)) await add(inner, matters);
    }
  }

  for (const entry of entries.filter(({ name }) => LOADED_NAME.test(name))) await add(entry, () => true);
  // A config module may import from anywhere in the folder.
  if (entries.some(({ name }) => CONFIG_MODULE.test(name))) {
    targets.push({ folder: root, matters: isImportable });
    for (const entry of entries) await add(entry, isImportable);
  }
  return targets;
}
