import { constants } from "node:buffer";
import { type Auth, isLoopback } from "../routes/pipeline/access.js";
import { type Capacity, DEFAULT_CAPACITY } from "../routes/pipeline/traffic.js";
import type { ModelEndpoint } from "../routes/studio.js";
import {
  DEFAULT_DB,
  DEFAULT_HOST,
  DEFAULT_PORT,
  type Flag,
  FLAGS,
  LIMIT_FLAGS,
  unitOf,
} from "./config/flags.js";
import { readUpstreams } from "./config/upstreams.js";
import { age, anyText, BY_UNIT, httpUrl, oneOf, port, type Reader } from "./config/values.js";
import { DEFAULT_LIMITS, type Limits } from "./core/limits.js";
import type { NamedUpstreams } from "./upstream/index.js";

export { type Flag, SERVE_FLAGS } from "./config/flags.js";

export interface Config {
  readonly host: string;
  readonly port: number;
  readonly db: string;
  readonly auth: Auth;
  readonly limits: Limits;
  readonly capacity: Capacity;
  /** Absent to keep everything. */
  readonly retentionMs?: number;
  readonly cacheBytes?: number;
  readonly logLevel: "debug" | "info" | "warn" | "error" | "silent";
  readonly upstreams: NamedUpstreams;
  readonly model?: ModelEndpoint;
}

/** The server cannot start as configured. The message is for the person who started it. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}

type Env = Readonly<Record<string, string | undefined>>;

// What is recursive in the service has stack for this much.
const DEEPEST_NESTING = 1_000;

/** Takes each setting from its flag, else its variable, else its default. Throws all faults at once. */
export function readConfig(flags: object = {}, env: Env = process.env): Config {
  const faults: string[] = [];
  function read<Value>({ name, flag, env: variable }: Flag, reader: Reader<Value>): Value | undefined {
    // Compose and Kubernetes pass a variable that was never set as an empty one.
    const text = String((flags as Env)[name] ?? env[variable] ?? "").trim();
    const value = text === "" ? undefined : reader.read(text);
    if (text !== "" && value === undefined) {
      const shown = reader === httpUrl ? "" : `, not ${JSON.stringify(text)}`;
      faults.push(`${flag.split(" ")[0]} (${variable}) must be ${reader.wanted}${shown}.`);
    }
    return value;
  }

  const limits = { ...DEFAULT_LIMITS };
  const capacity = {
    ...DEFAULT_CAPACITY,
    drainMs: read(FLAGS.drainMs, BY_UNIT.ms) ?? DEFAULT_CAPACITY.drainMs,
  };
  capacity.bytesInFlight = 0;
  for (const [bound, flag] of LIMIT_FLAGS) {
    const value = read(flag, BY_UNIT[unitOf(bound)]);
    if (value !== undefined) Object.assign(bound in limits ? limits : capacity, { [bound]: value });
  }
  capacity.bytesInFlight ||= Math.max(DEFAULT_CAPACITY.bytesInFlight, limits.bodyBytes);
  faults.push(...limitFaults(limits, capacity));

  const url = read(FLAGS.modelUrl, httpUrl);
  const name = read(FLAGS.modelName, anyText);
  const config: Config = {
    host: read(FLAGS.host, anyText) ?? DEFAULT_HOST,
    port: read(FLAGS.port, port) ?? DEFAULT_PORT,
    db: read(FLAGS.db, anyText) ?? DEFAULT_DB,
    auth: readAuth(read(FLAGS.auth, oneOf("keys", "none")), env, faults),
    limits,
    capacity,
    retentionMs: read(FLAGS.retention, age),
    cacheBytes: read(FLAGS.cacheBytes, BY_UNIT.bytes),
    logLevel: read(FLAGS.logLevel, oneOf("debug", "info", "warn", "error", "silent")) ?? "info",
    upstreams: readUpstreams(read(FLAGS.upstream, anyText), read(FLAGS.upstreamMs, BY_UNIT.ms), env, faults),
    model: url === undefined ? undefined : { url, name, key: env.MULLION_MODEL_KEY?.trim() || undefined },
  };
  faults.push(...exposureFaults(config.host, config.auth));
  if (faults.length > 0) throw new ConfigError(faults.join("\n"));
  return config;
}

function limitFaults({ bodyBytes, nestingDepth }: Limits, { bytesInFlight }: Capacity): string[] {
  return [
    bytesInFlight < bodyBytes && "--max-bytes-in-flight must be at least --max-body-bytes.",
    bodyBytes > constants.MAX_STRING_LENGTH &&
      `--max-body-bytes must be at most ${constants.MAX_STRING_LENGTH}.`,
    nestingDepth > DEEPEST_NESTING && `--max-nesting-depth must be at most ${DEEPEST_NESTING}.`,
  ].filter((fault) => fault !== false);
}

function readAuth(mode: "keys" | "none" | undefined, env: Env, faults: string[]): Auth {
  const [adminKey, metricsKey] = ["MULLION_ADMIN_KEY", "MULLION_METRICS_KEY"].map((variable) => {
    // A secret that was read from a file often ends in a line break.
    const key = env[variable]?.trim() || undefined;
    if (key && !/^[!-~]+$/.test(key)) faults.push(`${variable} must be printable ASCII with no spaces.`);
    return key;
  });
  if (mode === "none" && adminKey) {
    faults.push("MULLION_AUTH=none turns keys off, but MULLION_ADMIN_KEY is set. Remove one of them.");
  }
  if (mode === "none") return { mode };
  return mode === "keys" || adminKey ? { mode: "keys", adminKey, metricsKey } : { mode: "local" };
}

export function exposureFaults(host: string, auth: Auth): string[] {
  if (auth.mode !== "local" || isLoopback(host)) return [];
  return [
    `Listening on ${host} would open every window to the network. Set MULLION_ADMIN_KEY to a long random ` +
      "key, or MULLION_AUTH=none behind a gateway that checks callers.",
  ];
}
