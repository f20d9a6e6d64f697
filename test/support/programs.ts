import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The user's environment, without what npm and tap have added to it or what would configure a server. */
const OWN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_)|npm_config_(local_prefix|loglevel)|_?TAP|NODE_OPTIONS|MULLION_)/.test(name),
  ),
);

export const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

/** Runs a program to its end: `{ code, stdout, stderr }`. */
export const attempt = (program, args, { env, cwd } = {}) =>
  new Promise((resolve) =>
    execFile(program, args, { cwd, env: { ...OWN_ENV, ...env }, maxBuffer: 1e8 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );

/** What a program prints. One that fails throws. */
export async function run(program, args, options?) {
  const { code, stdout, stderr } = await attempt(program, args, options);
  if (code !== 0) throw new Error(`${program} ended with ${code}:\n${(stdout + stderr).slice(-2000)}`);
  return stdout;
}

/** An empty folder outside the repository, removed with the test. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "mullion-"));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
