import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const APP_WITH_CODE = fileURLToPath(new URL("app", import.meta.url));

/** Runs `work` against `mullion serve` on an empty store, with the app `code` loaded. */
export async function withServer(command: readonly string[], work: (url: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), "mullion-compare-"));
  const flags = ["--app", "code", "--port", "0", "--db", join(folder, "store.db"), "--log-level", "error"];
  const child = spawn(process.execPath, [...command, "serve", APP_WITH_CODE, ...flags], {
    env: {},
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  try {
    for await (const line of createInterface(child.stdout)) {
      const [url] = /http:\S+/.exec(line) ?? [];
      if (url) return await work(url);
    }
    throw new Error(`${command.at(-1)} did not start.`);
  } finally {
    child.kill("SIGKILL");
    await closed;
    rmSync(folder, { recursive: true });
  }
}
