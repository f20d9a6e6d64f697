// Builds the service and Studio into dist/. With --if-stale, only where a source has changed since.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runNode } from "./run.js";

const SOURCES = ["src", "routes", "schemas", "studio", "tsconfig.json", "package.json"];
const STAMP = join(ROOT, "dist/.sources");

/** @param {string} path @returns {string[]} */
function filesIn(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  const names = readdirSync(join(ROOT, path)).filter((name) => name !== "node_modules");
  return names.sort().flatMap((name) => filesIn(join(path, name)));
}

// By content: a checkout changes the times of files, and a deletion leaves none to compare.
const hash = createHash("sha256");
for (const file of SOURCES.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
const sources = hash.digest("hex");

const isFresh = existsSync(STAMP) && readFileSync(STAMP, "utf8") === sources;
if (!(isFresh && process.argv.includes("--if-stale"))) {
  console.error("Building.");
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  // An incremental build would not write again what was just removed.
  runNode("node_modules/typescript/bin/tsc", "--incremental", "false", "--tsBuildInfoFile", "null");
  runNode("node_modules/vite/bin/vite.js", "build", "studio", "--logLevel", "warn");
  chmodSync(join(ROOT, "dist/src/cli/main.js"), 0o755);
  writeFileSync(STAMP, sources);
}
