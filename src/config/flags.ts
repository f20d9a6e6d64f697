import { type Capacity, DEFAULT_CAPACITY } from "../../routes/pipeline/traffic.js";
import { DEFAULT_CACHE_BYTES, DEFAULT_LIMITS, type Limits } from "../core/limits.js";

export interface Flag {
  /** Its key in what `readConfig` is given, which is also commander's name for it. */
  readonly name: string;
  /** As commander takes it: `--port <number>`. */
  readonly flag: string;
  readonly env: string;
  readonly description: string;
  /** What holds where neither the flag nor the variable is set. */
  readonly fallback?: string;
  /** It may be given many times. `readConfig` takes its values parted by spaces. */
  readonly repeatable?: boolean;
}

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4141;
export const DEFAULT_DB = "mullion.db";

function flag(name: string, value: string, description: string, fallback?: string | number): Flag {
  const words = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const env = `MULLION_${words.replaceAll("-", "_").toUpperCase()}`;
  return { name, flag: `--${words} <${value}>`, env, description, fallback: fallback?.toString() };
}

type Bound = keyof Limits | Exclude<keyof Capacity, "drainMs">;

const BOUNDS: Readonly<Record<Bound, string>> = {
  bodyBytes: "largest request body, after decompression",
  nestingDepth: "deepest nesting of JSON",
  messages: "most messages in one request",
  listLength: "most entries in any other list",
  nameLength: "longest name",
  memoryEntries: "most memory entries of one subject",
  schemaNodes: "most subschemas in one JSON Schema",
  templateMs: "time for one template or schema check",
  templateOutput: "most characters that one template builds",
  jsonValues: "most JSON values in one body",
  objectKeys: "most keys in one JSON object",
  requestsInFlight: "most requests at once",
  bytesInFlight: "most bytes of request bodies at once",
  streams: "most gateway calls that wait on a model at once",
  transferMs: "time to send a request, or to read an answer",
};

export function unitOf(bound: string): "bytes" | "ms" | "count" {
  return /bytes/i.test(bound) ? "bytes" : bound.endsWith("Ms") ? "ms" : "count";
}

/** The flag of each limit, by the limit's name: `bodyBytes` has `--max-body-bytes`. */
export const LIMIT_FLAGS: ReadonlyMap<Bound, Flag> = new Map(
  (Object.keys(BOUNDS) as Bound[]).map((bound) => {
    const name = `max${bound.charAt(0).toUpperCase()}${bound.slice(1)}`;
    return [
      bound,
      flag(name, unitOf(bound), BOUNDS[bound], { ...DEFAULT_LIMITS, ...DEFAULT_CAPACITY }[bound]),
    ];
  }),
);

export const FLAGS = {
  port: flag("port", "number", "port to listen on; 0 picks a free one", DEFAULT_PORT),
  host: flag("host", "address", "address to listen on; any but loopback needs a key", DEFAULT_HOST),
  db: flag("db", "file|url", "a SQLite file, or a postgres:// URL", DEFAULT_DB),
  auth: flag("auth", "mode", "keys, or none behind a gateway that checks callers"),
  retention: flag("retention", "age", "remove windows and idle sessions older than this, such as 30d"),
  cacheBytes: flag("cacheBytes", "bytes", "memory for rendered conversations", DEFAULT_CACHE_BYTES),
  logLevel: flag("logLevel", "level", "debug, info, warn, error or silent", "info"),
  drainMs: flag("drainMs", "ms", "time that requests get to finish at shutdown", DEFAULT_CAPACITY.drainMs),
  upstream: {
    ...flag("upstream", "name=url", "a model's base URL; repeatable; its key is MULLION_UPSTREAM_KEY_<NAME>"),
    repeatable: true,
  },
  upstreamMs: flag("upstreamMs", "ms", "longest silence from an upstream; 10m unless given"),
  modelUrl: flag("modelUrl", "url", "an OpenAI-compatible endpoint for Studio; its key is MULLION_MODEL_KEY"),
  modelName: flag("modelName", "name", "the model that Studio asks for"),
};

/** Every flag of `mullion serve` that configures the server. Keys are variables only: flags show in `ps`. */
export const SERVE_FLAGS: readonly Flag[] = [...Object.values(FLAGS), ...LIMIT_FLAGS.values()];
