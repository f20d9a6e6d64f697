import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// Not in the system's temporary folder, which may be in memory, where a durable write costs nothing.
export const CACHE = fileURLToPath(new URL("../../.cache/bench/", import.meta.url));

/** A folder that is removed when the run ends. */
export function scratchFolder(): string {
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, "run-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  return scratch;
}
