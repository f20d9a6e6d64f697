import { v7 as timeOrderedId } from "uuid";
import { DEFAULT_LIMITS, type Limits } from "../core/limits.js";
import type { Store } from "../store/store.js";
import { type NamedUpstreams, Upstreams } from "../upstream/index.js";
import { Caches } from "./caches.js";
import { Calibrations } from "./usage/calibrations.js";
import type { CountedOpening } from "./usage/tally.js";
import { Versions } from "./apps/versions.js";

/** What every use case is handed. */
export interface Runtime {
  readonly store: Store;
  readonly limits: Limits;
  readonly versions: Versions;
  readonly calibrations: Calibrations;
  readonly caches: Caches;
  /** By turn, for those that this process has opened since its last batch of tallies. */
  readonly newTallies: Map<string, CountedOpening>;
  readonly upstreams: Upstreams;
  /** Milliseconds since the epoch. */
  now(): number;
  /** An id that sorts after all made before it. */
  newId(): string;
}

export interface RuntimeParts {
  readonly store: Store;
  readonly limits?: Partial<Limits>;
  readonly cacheBytes?: number;
  readonly upstreams?: NamedUpstreams;
  readonly now?: () => number;
}

export function startRuntime({
  store,
  limits: given,
  cacheBytes,
  upstreams,
  now = Date.now,
}: RuntimeParts): Runtime {
  const limits = { ...DEFAULT_LIMITS, ...given };
  return {
    store,
    limits,
    versions: new Versions(store, limits, now),
    calibrations: new Calibrations(store, now),
    caches: new Caches(cacheBytes),
    newTallies: new Map(),
    upstreams: new Upstreams(upstreams),
    now,
    newId: () => timeOrderedId(),
  };
}
