import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isBuilt } from "../../scripts/set-up/stamp.js";

const root = fileURLToPath(new URL("../../", import.meta.url));
let built = isBuilt;

/** Builds Studio from today's source. Each file is renamed into place, as other tests may be serving it. */
export function buildStudio() {
  if (built) return;
  const target = join(root, "dist/studio");
  mkdirSync(join(target, "assets"), { recursive: true });
  const fresh = mkdtempSync(join(root, "dist/.studio-"));
  try {
    const vite = join(root, "node_modules/vite/bin/vite.js");
    execFileSync(process.execPath, [vite, "build", "studio", "--outDir", fresh, "--logLevel", "error"], {
      cwd: root,
      env: { PATH: process.env.PATH },
    });
    const assets = readdirSync(join(fresh, "assets")).map((name) => join("assets", name));
    const others = readdirSync(fresh).filter((name) => name !== "assets");
    for (const file of [...assets, ...others]) renameSync(join(fresh, file), join(target, file));
  } finally {
    rmSync(fresh, { recursive: true });
  }
  built = true;
}
