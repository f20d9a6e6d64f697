import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import t from "tap";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));

// The other two parts need PostgreSQL and the peers' packages.
for (const part of ["throughput", "half-load", "long-session", "disk", "large-store"]) {
  t.test(`the benchmark's part ${part} runs to its end`, { timeout: 180_000 }, async (t) => {
    const args = ["--import", "tsx", "bench/run.ts", "--quick", "--json", "--only", part];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT });
    const { targets } = JSON.parse(stdout).parts[part];
    t.ok(targets.length > 0 && targets.every(({ measured }) => measured > 0), JSON.stringify(targets));
  });
}
