import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { adopt } from "../servers/process.js";
import { MODEL } from "./model.js";

// Without these it fetches tables from the web as it starts.
const BUNDLED = [
  "MODEL_COST_MAP",
  "ANTHROPIC_BETA_HEADERS",
  "AUTOROUTER_PRESETS",
  "BLOG_POSTS",
  "POLICY_TEMPLATES",
];

export const LITELLM_KEY = "sk-a-key-for-this-benchmark-only-0123456789";

/** LiteLLM's proxy with one model and no database. Gives its base URL. */
export async function startLiteLlm(command: string, upstream: string, folder: string): Promise<string> {
  const config = join(folder, "litellm.yaml");
  const litellm_params = { model: `openai/${MODEL}`, api_base: upstream, api_key: "unused" };
  writeFileSync(config, JSON.stringify({ model_list: [{ model_name: MODEL, litellm_params }] }));

  // It takes no port 0, so this finds a free one. Afterwards the same server is its proxy, and refuses all.
  const refuser = createServer((socket) => socket.destroy()).unref();
  const listen = async () => {
    await once(refuser.listen(0, "127.0.0.1"), "listening");
    return (refuser.address() as AddressInfo).port;
  };
  const port = await listen();
  await once(refuser.close(), "close");
  const proxy = `http://127.0.0.1:${await listen()}`;
  const env = {
    ...Object.fromEntries(BUNDLED.map((name) => [`LITELLM_LOCAL_${name}`, "True"])),
    LITELLM_MASTER_KEY: LITELLM_KEY,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: "127.0.0.1",
    PATH: process.env.PATH,
  };
  const args = ["--config", config, "--host", "127.0.0.1", "--port", String(port), "--telemetry", "False"];
  const child = adopt(spawn(command, args, { env, cwd: folder, stdio: "ignore" }));
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health/liveliness`).catch(() => {}))?.ok) {
    if (child.exitCode !== null) throw new Error(`${command} ended with ${child.exitCode}.`);
    await sleep(500);
  }
  return url;
}
