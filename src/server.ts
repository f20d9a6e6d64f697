import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import type { FastifyInstance } from "fastify";
import pino, { type Logger } from "pino";
import { describeError } from "../routes/pipeline/log.js";
import { watchProcess } from "../routes/pipeline/metrics.js";
import { buildApp } from "./app.js";
import { type Config, ConfigError, exposureFaults, readConfig } from "./config.js";
import { startBackground } from "./runtime/background/start.js";
import { type Runtime, startRuntime } from "./runtime/runtime.js";
import { openStore } from "./store/index.js";
import { counterFor } from "./tokens/counter.js";

/** What `readConfig` gives. Anything left out has its default; the environment is not read. */
export interface ServerOptions extends Partial<Config> {
  /** Served in place of one on `db`, with its own limits, and left open at the end. */
  readonly runtime?: Runtime;
  /** Runs before the port opens: the place to register a definition. */
  readonly prepare?: (runtime: Runtime) => Promise<unknown>;
  /** For a process that only serves: drains and exits on SIGTERM and SIGINT, and keeps its heap small. */
  readonly signals?: boolean;
  /** JSON lines on standard error unless given. */
  readonly log?: Logger;
}

export interface Server {
  readonly url: string;
  readonly runtime: Runtime;
  readonly log: Logger;
  /** Refuses new requests, lets those in flight finish, and closes what the server opened. */
  close(): Promise<void>;
}

const SHORT_KEY = 16;

export async function startServer(options: ServerOptions = {}): Promise<Server> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const config: Config = { ...readConfig({}, {}), ...Object.fromEntries(given) };
  const [exposed] = exposureFaults(config.host, config.auth);
  if (exposed) throw new ConfigError(exposed);

  if (options.signals) keepHeapSmall();
  const log = options.log ?? openLog(config.logLevel);
  const runtime = options.runtime ?? startRuntime({ ...config, store: await openStore(config.db) });
  const app = buildApp({ ...config, runtime, log });
  const release = async () => (options.runtime ? undefined : runtime.store.close());
  try {
    // Loading the encoding takes a fifth of a second, which no turn should wait for.
    counterFor().count("Ready.");
    await options.prepare?.(runtime);
    await listen(app, config);
  } catch (error) {
    await app.close();
    await release();
    throw error;
  }

  watchProcess();
  const background = startBackground(runtime, {
    maxAgeMs: config.retentionMs,
    onError: (error) =>
      log.warn({ error: describeError(error) }, "background work failed and will be tried again"),
  });
  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    log.info("draining");
    await Promise.all([app.close(), background.stop()]);
    await release();
    log.info("stopped");
  }

  const server = { url: urlOf(app), runtime, log, close: () => (closing ??= close()) };
  if (options.signals) exitOnSignals(server);
  if (runtime.store.madeAt) log.info({ store: runtime.store.madeAt }, "made a new, empty store");
  log.info({ url: server.url, auth: config.auth.mode }, "listening");
  if (config.auth.mode === "keys" && (config.auth.adminKey?.length ?? SHORT_KEY) < SHORT_KEY) {
    log.warn("MULLION_ADMIN_KEY is short enough to guess. Make one with: openssl rand -hex 32");
  }
  return server;
}

function keepHeapSmall(): void {
  // V8 would take what a burst of requests holds for long-lived, and keep all that it points to until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // On a large machine V8 lets the heap reach four times what is live before it collects.
  if (!process.execArgv.join().match(/heap.growing.percent/)) setFlagsFromString("--heap-growing-percent=20");
}

// Lines are written in batches, off the event loop. A reader that stalls loses lines and stops no turn.
function openLog(level: Config["logLevel"]): Logger {
  if (level === "silent") return pino({ enabled: false });
  const batches = { sync: false, minLength: 8_192, periodicFlush: 100, maxLength: 16 * 1024 * 1024 };
  return pino(
    { level, base: undefined, formatters: { level: (label) => ({ level: label }) } },
    pino.destination({ dest: process.stderr.fd, ...batches }),
  );
}

async function listen(app: FastifyInstance, { host, port }: Config): Promise<void> {
  try {
    // Given `localhost`, Fastify opens a second server that has none of this one's handlers.
    await app.listen({ host: host.toLowerCase() === "localhost" ? "127.0.0.1" : host, port });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE" || code === "EACCES") {
      const why = code === "EACCES" ? "needs privileges" : "is in use";
      throw new ConfigError(`Port ${port} ${why}. Choose another with --port.`, { cause: error });
    }
    if (code === "EADDRNOTAVAIL" || code === "ENOTFOUND" || code === "EAI_AGAIN") {
      throw new ConfigError(`${host} is not an address of this machine. Check --host.`, { cause: error });
    }
    throw error;
  }
}

function urlOf(app: FastifyInstance): string {
  const { address, port } = app.server.address() as AddressInfo;
  return `http://${address.includes(":") ? `[${address}]` : address}:${port}`;
}

// A terminal's Ctrl-C arrives twice where npm passes it on, so a second signal does not cut the drain short.
function exitOnSignals(server: Server): void {
  const stop = () => {
    server.close().then(
      () => process.exit(0),
      (error: unknown) => {
        server.log.error({ error: describeError(error) }, "shutdown failed");
        process.exit(1);
      },
    );
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
}
