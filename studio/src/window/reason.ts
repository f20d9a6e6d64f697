const REASONS = new Map([
  ["section-budget", "over its own budget"],
  ["window-limit", "there was no room for it"],
  ["memory-window", "past the memoryWindow cap on messages"],
  ["eviction", "evicted in one large step, to keep the prefix cached"],
]);

/** Why something was cut or dropped, in words. A reason from a newer server is shown as it is. */
export const explain = (reason: string | undefined): string =>
  REASONS.get(reason ?? "") ?? reason ?? "no reason given";
