import { z } from "zod";
import { Name } from "../schemas/common.js";
import { Upstreams } from "../schemas/upstream.js";
import type { JsonObject } from "./base/json.js";
import { DEFAULT_LIMITS, type Limits } from "./core/limits.js";
import type { AppConfig, InputOf, PrivatePath, Schema } from "./definition/index.js";
import { AppRuntime } from "./in-process/app-runtime.js";
import { Lifetime } from "./in-process/lifetime.js";
import { parseRequest } from "./request/parse-request.js";
import { startRuntime } from "./runtime/runtime.js";
import { openStore } from "./store/index.js";
import type { NamedUpstreams } from "./upstream/index.js";

export interface RuntimeOptions {
  /** The name to register the definition under. `default` unless given. */
  readonly app?: string;
  /** A SQLite file or a `postgres://` URL. Without it, everything is held in memory. */
  readonly db?: string;
  readonly limits?: Partial<Limits>;
  /** Windows, and sessions left idle, are removed at this age. They are kept unless it is given. */
  readonly retentionMs?: number;
  /** The hosts of models that settings may name. No other is ever called. */
  readonly upstreams?: NamedUpstreams;
}

const Positive = z.int().min(1).optional();
const Options = z.object({
  app: Name.optional(),
  db: z.string().min(1).optional(),
  limits: z
    .strictObject(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, Positive])))
    .optional(),
  retentionMs: Positive,
  upstreams: Upstreams.optional(),
});

/** Opens a runtime in this process and registers the definition as the app's `live` version. */
export async function createRuntime<
  S extends Schema = JsonObject,
  Private extends PrivatePath<S> = never,
  States = JsonObject,
>(config: AppConfig<S, Private, States> & RuntimeOptions = {}): Promise<AppRuntime<InputOf<S>>> {
  const { app, db, limits, retentionMs, upstreams, ...definition } = config;
  const lead = "The runtime's options are not valid.";
  const options = parseRequest(Options, { app, db, limits, retentionMs, upstreams }, DEFAULT_LIMITS, lead);
  const given = Object.entries(options.limits ?? {}).filter(([, limit]) => limit !== undefined);
  const store = await openStore(options.db);
  try {
    const runtime = startRuntime({ ...options, store, limits: Object.fromEntries(given) });
    const registered = await runtime.versions.register(options.app ?? "default", definition);
    return new AppRuntime(new Lifetime(runtime, options.retentionMs), registered);
  } catch (error) {
    await store.close();
    throw error;
  }
}
