import { readdir } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { watch } from "chokidar";
import { CONFIG_MODULE, isLitter } from "../definition/folder/index.js";
import { reportFailure } from "./failure.js";

// An editor's save, or a checkout, is many events.
const QUIET_MS = 100;
const OWN_FOLDERS = /^(agents|skills|memory)$/i;
// Not the database or a log, which may be in the folder too and change with every request.
const SOURCE_FILE = /\.(md|markdown|txt|ya?ml|json|[cm]?[jt]sx?)$/i;

export interface Watcher {
  stop(): Promise<void>;
}

/** Calls `reload` once a folder's edits have settled. Calls never overlap, and none is missed. */
export async function watchFolder(dir: string, reload: () => Promise<void>): Promise<Watcher> {
  const root = resolve(dir);
  // A config module may import from anywhere in the folder.
  const hasCode = (await readdir(root)).some((name) => CONFIG_MODULE.test(name));
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored(path, stats) {
      const steps = relative(root, path).split(sep);
      const [top = ""] = steps;
      if (top === "" || top === "..") return false;
      if (steps.some(isLitter)) return true;
      if (OWN_FOLDERS.test(top) || !stats || stats.isSymbolicLink()) return false;
      return stats.isDirectory() ? !hasCode : !SOURCE_FILE.test(path);
    },
  });

  let timer: NodeJS.Timeout | undefined;
  let reloading = Promise.resolve();
  watcher.on("error", reportFailure).on("all", () => {
    clearTimeout(timer);
    timer = setTimeout(() => (reloading = reloading.then(reload).catch(reportFailure)), QUIET_MS);
  });
  await new Promise<void>((ready) => watcher.once("ready", ready));
  return {
    async stop() {
      await watcher.close();
      clearTimeout(timer);
      await reloading;
    },
  };
}
