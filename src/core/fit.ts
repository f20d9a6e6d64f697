import type { Draft, SummaryDraft } from "./assemble.js";
import type { Exchange } from "./exchange.js";
import { History, type HistoryInput } from "./history.js";
import { Ledger } from "./ledger.js";
import { fitMemory, type Memory } from "./memory.js";
import type { Overflow } from "./overflow.js";
import type { Measured } from "./passage.js";
import type { HistoryReceipt, Reason } from "./receipt.js";
import { dropSection, type Section } from "./section.js";

/** All counts are raw: with the provider's framing, before calibration and margin. */
export interface FitInput<E extends Exchange> extends HistoryInput<E> {
  readonly draft: Draft;
  readonly summary?: SummaryDraft;
  readonly memory: Memory;
  readonly memoryTokens: number;
  readonly memoryWindow?: number;
  /** The tools and the request's fixed framing. */
  readonly frame: number;
  /** The brief with its attachments. */
  readonly brief: number;
  readonly limit: number;
  /** Tighter bounds for exchanges older than the latest, given what the rest of the window costs. */
  readonly olderUpTo?: { tokens(rest: number): number; readonly messages: number };
}

export interface Fitted<E extends Exchange> {
  /** In the window's order, the dropped included. */
  readonly sections: readonly Section[];
  readonly kept: readonly E[];
  readonly history: HistoryReceipt;
  /** Why the next older exchange was left out, where that was for want of room or by `memoryWindow`. */
  readonly stoppedBy?: Reason;
  /** Whether the answer depends on messages that have not been read. Read them and fit again. */
  readonly needsEarlier: boolean;
  readonly spend: { readonly system: number; readonly context: number };
}

/**
 * Gives the required sections their room, then the rest in order of need, each whole or not at all: state
 * blocks, the summary, the latest exchange, memory entries, documents, and older exchanges.
 */
export function fit<E extends Exchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const { draft, summary, shape, prices } = input;
  const idsOf = (sections: readonly Section[]): string[] => sections.map(({ receipt }) => receipt.id);
  const order = [...idsOf(draft.instructions), ...idsOf(draft.state), "memory", ...idsOf(draft.documents)];
  const ledger = new Ledger([...order, "sys.time", "summary", "conversation", "delivery"], shape, prices);

  const required = [...draft.instructions, draft.time, ...(draft.delivery ? [draft.delivery] : [])];
  for (const { passage, receipt } of required) if (receipt.fit !== "dropped") ledger.put(receipt.id, passage);
  const fixed = input.frame + input.brief;
  if (fixed + ledger.total > input.limit) {
    const parts = required.map(({ receipt }) => ({ id: receipt.id, tokens: receipt.usedTokens }));
    parts.push({ id: "tools", tokens: input.frame }, { id: "user", tokens: input.brief });
    return { needed: fixed + ledger.total, parts };
  }

  const room = input.limit - fixed;
  const history = new History(input, ledger);
  const place = (id: string, text: Measured): boolean => ledger.putWithin(id, text, room - history.cost);
  const offer = (section: Section): Section =>
    section.receipt.fit !== "dropped" && place(section.receipt.id, section.passage)
      ? section
      : dropSection(section, "window-limit");

  const state = draft.state.map(offer);
  const summarySection = summary && offer(summary.section);
  if (summary && summarySection?.receipt.fit !== "dropped") history.summarisedThrough = summary.throughSeq;
  const tookLatest = history.takeNext(room, input.memoryWindow);
  const memory = fitMemory(input.memory, input.memoryTokens, prices, (text) => place("memory", text));
  const documents = draft.documents.map(offer);
  if (tookLatest) {
    const olderRoom =
      Math.min(input.limit, input.olderUpTo?.tokens(fixed + ledger.total) ?? Infinity) - fixed;
    const most = Math.min(input.memoryWindow ?? Infinity, input.olderUpTo?.messages ?? Infinity);
    while (history.takeNext(olderRoom, most));
  }

  const { kept, receipt } = history.result();
  const sections = [
    ...draft.instructions,
    ...state,
    memory,
    ...documents,
    draft.time,
    summarySection,
    shape.conversation === "system" ? history.transcript(kept, receipt) : undefined,
    draft.delivery,
    draft.user,
  ];
  return {
    sections: sections.filter((section) => section !== undefined),
    kept,
    history: receipt,
    stoppedBy: history.stoppedBy,
    needsEarlier: history.needsEarlier,
    spend: ledger.spend,
  };
}

export function isOverflow<T extends object>(result: T | Overflow): result is Overflow {
  return "needed" in result;
}
