// Each side of a comparison is the arguments with which Node runs its `mullion` command.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const WORKING_TREE = ["--import", import.meta.resolve("tsx"), join(ROOT, "src/cli/main.ts")];

export function builtIn(folder: string): string[] {
  const main = resolve(folder, "dist/src/cli/main.js");
  if (!existsSync(main)) throw new Error(`${main} is missing. Run "npm run build" in ${folder}.`);
  return [main];
}

/** Builds a commit's service under `.cache`, once. */
export function buildCommit(commit: string): string[] {
  const hash = run(ROOT, "git", "rev-parse", "--verify", "--end-of-options", `${commit}^{commit}`).trim();
  const folder = join(ROOT, ".cache/compare", hash);
  const stamp = join(folder, ".built");
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    run(ROOT, "git", "archive", "--output", join(folder, "source.tar"), hash);
    run(folder, "tar", "-xf", "source.tar");
  }
  // With the same lock file it finds the working tree's packages, in a folder above its own.
  if (lockOf(folder) !== lockOf(ROOT) && !existsSync(join(folder, ".installed"))) {
    console.error(`Installing the dependencies of ${commit}.`);
    run(folder, "npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund");
    run(folder, "npm", "rebuild", "better-sqlite3");
    writeFileSync(join(folder, ".installed"), "");
  }
  if (!existsSync(stamp)) {
    console.error(`Building ${commit}.`);
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    run(folder, process.execPath, tsc, "--noCheck", "--declaration", "false");
    writeFileSync(stamp, "");
  }
  return builtIn(folder);
}

const lockOf = (folder: string): string => readFileSync(join(folder, "package-lock.json"), "utf8");

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}
