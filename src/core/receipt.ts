export interface Warning {
  readonly code: string;
  readonly message: string;
  /** For a definition: a JSON Pointer into it. */
  readonly path?: string;
}

/** One way in which the window differs from what was sent or stored. */
export interface Repair {
  readonly code: string;
  readonly message: string;
  /** The message concerned, by its place in the conversation. */
  readonly seq?: number;
  /** For a renamed tool or call id: the caller's name and the window's. */
  readonly from?: string;
  readonly to?: string;
}

export type Fit = "kept" | "cut" | "dropped";

/** Why something was cut or dropped. */
export type Reason = "section-budget" | "window-limit" | "memory-window" | "eviction" | "state-invalid";

export interface SectionReceipt {
  readonly id: string;
  readonly budgetTokens: number | null;
  readonly usedTokens: number;
  readonly fit: Fit;
  readonly reason?: Reason;
  readonly fullTokens?: number;
  readonly keptEntries?: number;
  readonly droppedEntries?: number;
}

export interface HistoryReceipt {
  readonly kept: number;
  readonly dropped: number;
  readonly summarised?: number;
  readonly droppedRange?: { readonly fromSeq: number; readonly throughSeq: number };
  readonly reason?: Reason;
  readonly pendingThroughSeq?: number;
}

export interface Recalled {
  readonly session: string;
  readonly seq: number;
  readonly score: number;
}

export type Spend = Readonly<Record<"tools" | "system" | "history" | "context" | "turn", number>>;

/** A receipt but for its repairs, which can be as many as the messages and so are stored in pieces. */
export interface LoadedTools {
  readonly total: number;
  readonly loaded: readonly string[];
  readonly changed?: boolean;
}

export interface ListedSkills {
  readonly total: number;
  readonly listed: readonly string[];
}

/** What a window took from its catalogues. */
export interface Choices {
  readonly catalogue?: LoadedTools;
  readonly skills?: ListedSkills;
}

export interface ReceiptHead extends Choices {
  readonly sections: readonly SectionReceipt[];
  readonly inputTokens: number;
  readonly maxInputTokens: number;
  readonly limitTokens: number;
  readonly reserveTokens?: number;
  readonly spend: Spend;
  readonly calibration: number;
  readonly history: HistoryReceipt;
  readonly recall?: readonly Recalled[];
  readonly folding?: { readonly calls: number; readonly savedTokens: number };
  readonly cache: { readonly reusedTokens: number; readonly brokenBy: string | null };
  readonly warnings: readonly Warning[];
}

/** Accounts for each of `length` past messages, given the first that was kept and the last that is summarised. */
export function historyReceipt(
  length: number,
  firstSeq: number,
  summaryThroughSeq: number,
  reason: Reason | undefined,
): HistoryReceipt {
  const summarised = Math.min(summaryThroughSeq, firstSeq - 1);
  const dropped = firstSeq - 1 - summarised;
  return {
    kept: length - firstSeq + 1,
    dropped,
    ...(summarised > 0 && { summarised }),
    ...(dropped > 0 && { droppedRange: { fromSeq: summarised + 1, throughSeq: firstSeq - 1 }, reason }),
  };
}

// Repairs that point at something wrong in the caller's data or budget. The rest are routine.
const WORTH_A_WARNING = new Set([
  "call-interrupted",
  "call-id-repeated",
  "result-stray",
  "result-cut",
  "argument-cut",
  "text-cut",
  "calls-left-out",
  "view-failed",
  "text-repaired",
  "attachment-omitted",
]);

/** One warning for each kind of repair that a caller should look into. */
export function warningsFor(repairLists: Iterable<readonly Repair[]>): Warning[] {
  const kinds = new Map<string, { first: Repair; times: number }>();
  for (const repairs of repairLists) {
    for (const repair of repairs) {
      const kind = kinds.get(repair.code);
      if (kind) kind.times++;
      else if (WORTH_A_WARNING.has(repair.code)) kinds.set(repair.code, { first: repair, times: 1 });
    }
  }
  return Array.from(kinds, ([code, { first, times }]) => ({
    code,
    message: times > 1 ? `${first.message} receipt.repairs lists ${times} such.` : first.message,
  }));
}
