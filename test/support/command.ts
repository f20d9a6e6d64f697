import { spawn } from "node:child_process";
import { once } from "node:events";
import { isBuilt } from "../../scripts/set-up/stamp.js";
import { inRepository } from "./programs.ts";

/** Node's arguments for `mullion`. The build starts in half the time, so it is used unless it is stale. */
export const MULLION = isBuilt
  ? [inRepository("dist/src/cli/main.js")]
  : ["--import", import.meta.resolve("tsx"), inRepository("src/cli/main.ts")];

/** Starts `mullion`, with no `MULLION_*` variables but those in `env`. */
function start(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, [...MULLION, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      output[stream] += chunk;
      child.emit("output");
    });
  }
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

/** Runs the command to its end: `{ code, stdout, stderr }`. */
export const mullion = (args, options?) => start(args, options).ended;

/** Runs `mullion serve` on a free port until the test ends. `printed(stream, pattern)` waits for output. */
export async function serve(t, args, { command = "serve", ...options } = {}) {
  const { child, output, ended } = start(
    [command, "--port", "0", ...(command === "serve" ? ["--log-level", "silent"] : []), ...args],
    options,
  );
  const stop = (signal = "SIGTERM") => (child.kill(signal), ended);
  t.teardown(() => stop());
  async function printed(stream, pattern) {
    while (!pattern.test(output[stream])) {
      const end = await Promise.race([once(child, "output"), ended]);
      if ("code" in end) throw new Error(`The server exited with ${end.code}:\n${end.stderr}`);
    }
    return pattern.exec(output[stream]);
  }
  const [, url] = await printed("stdout", /listening on (\S+) /);
  return { url, printed, stop };
}
