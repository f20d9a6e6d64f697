import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Pool } from "undici";
import { MULLION } from "../../support/command.ts";
import { modelUrl } from "./model.ts";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const LOG_KEPT = 20_000;

/**
 * `mullion serve` in a process of its own, with a mock as its upstream `openai`. `env` holds its `MULLION_*`
 * variables, and `under` is a command to run it under. A call that takes `timeoutMs` throws.
 */
export async function launch({ db, env = {}, nodeArgs = [], under = [], timeoutMs = 60_000 }) {
  const node = [process.execPath, ...nodeArgs, "--import", pathOf("probe.js")];
  const [command, ...args] = [...under, ...node, ...MULLION, "serve"];
  const MULLION_UPSTREAM = `openai=${await modelUrl()}`;
  const child = spawn(command, args, {
    env: { PATH: process.env.PATH, MULLION_PORT: "0", MULLION_DB: db, MULLION_UPSTREAM, ...env },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  let errors = "";
  const unrecorded = new Set();
  createInterface(child.stderr).on("line", (line) => {
    if (/^(?!\{"level":"info").*(?:error|fatal)/i.test(line)) errors = `${errors}${line}\n`.slice(-LOG_KEPT);
    if (line.includes('"msg":"model call not recorded"')) unrecorded.add(JSON.parse(line).turn);
  });
  const exited = once(child, "close");
  const unlessExited = (event) =>
    Promise.race([event, exited.then((how) => Promise.reject(new Error(`Exited with ${how}: ${errors}`)))]);

  const [url] = /http:\S+/.exec(String(await unlessExited(once(child.stdout, "data"))));
  const pool = new Pool(url, { headersTimeout: timeoutMs, bodyTimeout: timeoutMs });
  async function ask(message) {
    child.send(message, () => {});
    return (await unlessExited(once(child, "message")))[0];
  }
  return {
    url,
    pid: child.pid,
    ...callsOn(pool),
    /** The latest errors in its log. */
    errors: () => errors,
    /** The turns whose gateway call it answered, and logged that it could not record. */
    unrecorded,
    /** `{cpuMs, rss, peakRss, heapUsed}`. After `watch`, also `longestBlockMs` since it was last asked. */
    usage: () => ask("usage"),
    watch: () => ask("watch"),
    async kill() {
      child.kill("SIGKILL");
      await exited;
      await pool.destroy();
    },
  };
}

/** Runs `work` on a server that is killed afterwards. */
export async function withServer(options, work) {
  const server = await launch(options);
  try {
    return await work(server);
  } finally {
    await server.kill();
  }
}

/** An answer is decoded only when it is looked at, so that a large one does not hold up the caller's timing. */
class Answer {
  #body;

  constructor(
    readonly status,
    readonly headers,
    readonly chunks,
  ) {}

  get text() {
    return Buffer.concat(this.chunks).toString();
  }

  get body() {
    if (this.chunks.length === 0 || !/json/.test(this.headers["content-type"])) return undefined;
    return (this.#body ??= JSON.parse(this.text));
  }
}

function callsOn(pool) {
  async function send(method, path, body, headers = {}) {
    const isEncoded = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const reply = await pool.request({
      method,
      path,
      body: isEncoded ? body : JSON.stringify(body),
      headers: body === undefined ? headers : { "content-type": "application/json", ...headers },
    });
    return new Answer(reply.statusCode, reply.headers, await reply.body.toArray());
  }

  /** The body of a call that has to succeed. */
  async function must(method, path, body, headers?) {
    const answer = await send(method, path, body, headers);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.text.slice(0, 500)}`);
    return answer.body;
  }

  /** Every item of a list. */
  async function list(path) {
    const first = `${path}${path.includes("?") ? "&" : "?"}limit=1000`;
    const items = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await must("GET", cursor ? `${first}&cursor=${cursor}` : first);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }
  return { send, must, list };
}
