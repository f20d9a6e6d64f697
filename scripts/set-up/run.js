// The scripts in this folder are plain JavaScript because they run before anything is installed.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/**
 * Runs a Node program in the repository's root, and ends this process if it fails. What it prints goes to
 * stderr, because `npm pack` builds too and its own stdout is read by programs.
 * @param {string[]} args
 */
export function runNode(...args) {
  const { status, error } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: ["ignore", 2, 2] });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
