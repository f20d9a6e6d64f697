import { useEffect, useRef, useState } from "react";
import type { Problem } from "../../../schemas/common.js";
import { problemOf, send } from "./http.js";

export interface Load<Value> {
  readonly value?: Value;
  readonly problem?: Problem;
  readonly busy: boolean;
  reload(): void;
}

interface Options {
  /** Shows the last outcome until the next is here, even though the key has changed. */
  readonly keepLast?: boolean;
  /** Waits this long for the key to settle. */
  readonly delayMs?: number;
}

/** Runs `load` whenever `key` changes, and abandons the run before. With no key, nothing is loaded. */
export function useLoad<Value>(
  key: string | undefined,
  load: (signal: AbortSignal) => Promise<Value>,
  { keepLast = false, delayMs = 0 }: Options = {},
): Load<Value> {
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<{
    key: string;
    attempt: number;
    value?: Value;
    problem?: Problem;
  }>();
  const latest = useRef(load);
  latest.current = load;

  useEffect(() => {
    if (key === undefined) return;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      const result = await latest.current(abort.signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: problemOf(error) }),
      );
      if (!abort.signal.aborted) setOutcome({ key, attempt, ...result });
    }, delayMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [key, attempt, delayMs]);

  const shown = key !== undefined && (keepLast || outcome?.key === key) ? outcome : undefined;
  return {
    value: shown?.value,
    problem: shown?.problem,
    busy: key !== undefined && (outcome?.key !== key || outcome.attempt !== attempt),
    reload: () => setAttempt((count) => count + 1),
  };
}

export function useGet<Value>(url: string | undefined): Load<Value> {
  return useLoad(url, (signal) => send<Value>("GET", url!, { signal }));
}
