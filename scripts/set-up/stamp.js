// Tells whether dist/ was built from the sources as they are now.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";

const SOURCES = ["src", "routes", "schemas", "studio", "tsconfig.json", "package.json"];
export const STAMP = join(ROOT, "dist/.sources");

/** @param {string} path @returns {string[]} */
function filesIn(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  const names = readdirSync(join(ROOT, path)).filter((name) => name !== "node_modules");
  return names.sort().flatMap((name) => filesIn(join(path, name)));
}

// By content: a checkout changes the times of files, and a deletion leaves none to compare.
const hash = createHash("sha256");
for (const file of SOURCES.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));

export const sourcesHash = hash.digest("hex");
export const isBuilt = existsSync(STAMP) && readFileSync(STAMP, "utf8") === sourcesHash;
