import { Defect } from "../core/defect.js";
import type { Limits } from "../core/limits.js";
import { startBackground } from "../runtime/background/start.js";
import type { Runtime } from "../runtime/runtime.js";

/** What is left out is read from its `MULLION_*` variable, as `mullion serve` reads it. */
export interface ListenOptions {
  /** 0 takes a free one. */
  readonly port?: number;
  readonly host?: string;
  /** Needed for any host but loopback, unless `auth` is `none`. */
  readonly adminKey?: string;
  readonly auth?: "keys" | "none";
  readonly logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}

export interface Listener {
  readonly url: string;
  /** Stops serving. The runtime stays open. */
  close(): Promise<void>;
}

/** Holds what a runtime in this process has open, and closes it in order. */
export class Lifetime {
  readonly limits: Limits;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly listeners: Listener[] = [];
  private readonly background;
  private closing?: Promise<void>;

  constructor(
    private readonly runtime: Runtime,
    retentionMs?: number,
  ) {
    this.limits = runtime.limits;
    const onError = (error: unknown): void =>
      process.emitWarning(`Mullion's background work failed, and will be tried again. ${String(error)}`);
    this.background = startBackground(runtime, { maxAgeMs: retentionMs, onError });
  }

  async use<T>(work: (runtime: Runtime) => Promise<T>): Promise<T> {
    if (this.closing) throw new Defect("store-unavailable", "This runtime has been closed. Create another.");
    const working = work(this.runtime);
    this.inFlight.add(working);
    try {
      return await working;
    } finally {
      this.inFlight.delete(working);
    }
  }

  listen({ adminKey, ...flags }: ListenOptions): Promise<Listener> {
    return this.use(async (runtime) => {
      // Only a process that serves pays for loading Fastify.
      const [{ readConfig }, { startServer }] = await Promise.all([
        import("../config.js"),
        import("../server.js"),
      ]);
      const env = { ...process.env, MULLION_ADMIN_KEY: adminKey ?? process.env.MULLION_ADMIN_KEY };
      const server = await startServer({ ...readConfig(flags, env), runtime });
      const listener = { url: server.url, close: () => server.close() };
      this.listeners.push(listener);
      return listener;
    });
  }

  close(): Promise<void> {
    return (this.closing ??= this.release());
  }

  private async release(): Promise<void> {
    await Promise.allSettled(this.inFlight);
    try {
      await Promise.all([this.background.stop(), ...this.listeners.map((listener) => listener.close())]);
    } finally {
      await this.runtime.store.close();
    }
  }
}
