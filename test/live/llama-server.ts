import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";

/** Starts llama.cpp's server on a free port with the model in `LIVE_MODEL`, and answers its base URL. */
export async function startLlama(t, contextTokens: number): Promise<string> {
  const { LIVE_MODEL: model = "", LLAMA_SERVER: program = "llama-server" } = process.env;
  if (!existsSync(model))
    throw new Error(
      "Set LIVE_MODEL to a chat model's GGUF file, and have llama-server on the PATH or in LLAMA_SERVER.",
    );
  const flags = ["--model", model, "--ctx-size", String(contextTokens), "--parallel", "1", "--threads", "1"];
  const server = spawn(program, [...flags, "--host", "127.0.0.1", "--port", "0", "--no-warmup"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(server, "close");
  t.teardown(() => (server.kill("SIGKILL"), closed));

  let log = "";
  return new Promise((resolve, reject) => {
    server.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-2000);
      const [, url] = /listening on (http:\/\/[\d.]+:\d+)\s/.exec(log) ?? [];
      if (url) resolve(`${url}/v1`);
    });
    closed.then(() => reject(new Error(`${program} ended:\n${log}`)), reject);
  });
}
