import type { TurnHead } from "../../store/store.js";
import type { Trace } from "../../window/trace.js";
import type { OwnedCache, Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";

/** What a session's next turn needs of its latest window. */
export interface LastWindow {
  readonly turnId: string;
  readonly step: number;
  readonly trace: Trace;
  readonly refs: readonly string[];
  /** Whether its turn found that others had written since this process last did, as they then may again. */
  readonly hadNews?: boolean;
}

/** Holds the one that this process wrote last. Each turn asks the store whether it is still the latest. */
export function lastWindows({ caches }: Runtime, owner: Owner): OwnedCache<LastWindow> {
  return caches.of("last window", owner);
}

export function keepLastWindow(runtime: Runtime, turn: TurnHead, window: LastWindow): void {
  if (turn.session === undefined || turn.aside) return;
  const { marks, cut } = window.trace;
  const names =
    marks.length + window.refs.length + (cut.held?.tools?.length ?? 0) + (cut.held?.skills?.length ?? 0);
  lastWindows(runtime, turn).set("", window, 1000 + 120 * names);
}
