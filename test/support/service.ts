import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import pino from "pino";
import { buildApp } from "../../src/app.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { openStore } from "../../src/store/index.js";
import { checkAnswer } from "./contract.js";

/**
 * The service in this process, on a store in memory unless given `db` or `runtime`, and closed with the test.
 * Also takes `limits`, `now`, `adminKey` (which its calls then send), `auth`, `capacity` and `model`.
 *
 *     const service = await startService(t);
 *     const { status, body } = await service.post("/turns", { brief: "Hi" });
 */
export async function startService(t, { db, limits, now, adminKey, runtime: given, ...options } = {}) {
  const runtime =
    given ?? startRuntime({ store: await openStore(db), limits: { ...DEFAULT_LIMITS, ...limits }, now });
  const logs = [];
  const log = pino({ level: "debug" }, { write: (line) => logs.push(JSON.parse(line)) });
  const app = buildApp({ runtime, log, auth: adminKey && { mode: "keys", adminKey }, ...options });
  t.teardown(async () => {
    await app.close();
    if (!given) await runtime.store.close();
  });

  const inject = async ({ method, url, headers, body }) => {
    const reply = await app.inject({ method, url, headers, payload: body });
    return { status: reply.statusCode, headers: reply.headers, text: reply.body };
  };
  const listen = () => app.listen({ host: "127.0.0.1", port: 0 });
  return { app, runtime, logs, listen, ...callsThrough(inject, adminKey) };
}

/**
 * The service as a child process on a free port, called over real HTTP and killed with the test. `env` holds
 * its `MULLION_*` variables. `stop(signal)` answers its exit code, and `stderr()` its log so far.
 */
export async function spawnService(t, { db, env = {}, nodeArgs = [] }) {
  const entry = fileURLToPath(new URL("serve.ts", import.meta.url));
  const child = spawn(process.execPath, [...nodeArgs, "--import", import.meta.resolve("tsx"), entry], {
    env: { PATH: process.env.PATH, MULLION_PORT: "0", MULLION_DB: db, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const exited = once(child, "close").then(([code]) => code);
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  t.teardown(() => stop("SIGKILL"));

  const printed = await Promise.race([once(child.stdout, "data"), exited]);
  if (!Array.isArray(printed)) throw new Error(`The service exited with ${printed}:\n${stderr}`);
  const url = String(printed[0]).trim();
  return { url, child, stop, stderr: () => stderr, ...callsTo(url, env.MULLION_ADMIN_KEY) };
}

/** The same calls, to a service that is listening already. */
export function callsTo(base, key) {
  return callsThrough(async ({ url, ...init }) => {
    const response = await fetch(base + url, init);
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text: await response.text(),
    };
  }, key);
}

/**
 * Each call answers `{status, headers, text, body}`. A string or a buffer is sent as it is. An answer that
 * the OpenAPI document does not describe throws.
 */
function callsThrough(transport, key) {
  async function send(method, url, body, headers = {}) {
    const reply = await transport({
      method,
      url,
      body:
        body === undefined || typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      headers: {
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
    });
    const isJson = reply.text !== "" && /json/.test(reply.headers["content-type"] ?? "");
    const answer = { ...reply, body: isJson ? JSON.parse(reply.text) : undefined };
    checkAnswer(method, url, answer);
    return answer;
  }
  return {
    send,
    get: (url, headers) => send("GET", url, undefined, headers),
    delete: (url, headers) => send("DELETE", url, undefined, headers),
    post: (url, body, headers) => send("POST", url, body, headers),
    put: (url, body, headers) => send("PUT", url, body, headers),
    patch: (url, body, headers) => send("PATCH", url, body, headers),
    /** The same calls with another key, or with none. */
    withKey: (other) => callsThrough(transport, other),
  };
}
