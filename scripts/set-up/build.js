// Builds the service and Studio into dist/. With --if-stale, only where a source has changed since.
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runNode } from "./run.js";
import { isBuilt, sourcesHash, STAMP } from "./stamp.js";

if (!(isBuilt && process.argv.includes("--if-stale"))) {
  console.error("Building.");
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  // An incremental build would not write again what was just removed.
  runNode("node_modules/typescript/bin/tsc", "--incremental", "false", "--tsBuildInfoFile", "null");
  runNode("node_modules/vite/bin/vite.js", "build", "studio", "--logLevel", "warn");
  chmodSync(join(ROOT, "dist/src/cli/main.js"), 0o755);
  writeFileSync(STAMP, sourcesHash);
}
