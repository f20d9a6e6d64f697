import { History, type Past, type PricedExchange } from "./history.js";
import { Ledger, type Line, type Prices, type SectionSpend } from "./ledger.js";
import type { Overflow } from "./overflow.js";
import type { Measured } from "./passage.js";
import type { HistoryReceipt, Reason } from "./receipt.js";
import { type Divisible, dropSection, isPresent, type Section } from "./section.js";
import { inOrder, type LayoutName, REQUIRED, rowOf } from "./section-kinds.js";
import type { SummarySection } from "./summary.js";

/** All counts are raw: with the provider's framing, before calibration and margin. */
export interface FitInput<E extends PricedExchange> {
  readonly sections: readonly (Section | Divisible)[];
  readonly summary?: SummarySection;
  /** At a step: what `sections` cost. All of them are then required. */
  readonly frozen?: SectionSpend;
  readonly past: Past<E>;
  readonly layout: LayoutName;
  readonly prices: Prices;
  /** The tools and the request's fixed framing. */
  readonly frame: number;
  /** The brief with its attachments, and any loop. */
  readonly turn: number;
  readonly limit: number;
  /** Tighter bounds for exchanges older than the latest, given what the rest of the window costs. */
  readonly olderUpTo?: { tokens(rest: number): number; readonly messages: number };
}

export interface Fitted<E extends PricedExchange> {
  /** In the window's order, the dropped included. */
  readonly sections: readonly Section[];
  /** The one that was on offer, whether or not it found room. */
  readonly summary?: SummarySection;
  readonly kept: readonly E[];
  readonly history: HistoryReceipt;
  /** Why the next older exchange was left out, where that was for want of room or by `memoryWindow`. */
  readonly stoppedBy?: Reason;
  readonly spend: SectionSpend;
}

interface Slot extends Line {
  /** Absent for the conversation. */
  readonly offered?: Section | Divisible;
  section?: Section;
}

/** Gives the required sections their room, then the others by priority, and what is left to older exchanges. */
export function fit<E extends PricedExchange>(input: FitInput<E>): Fitted<E> | Overflow {
  const { summary, frozen, past, prices } = input;
  const conversation: Slot = { kind: "conversation" };
  const candidates = summary ? [...input.sections, summary] : input.sections;
  const slots = inOrder([
    ...candidates.map((offered) => slotFor(offered, frozen !== undefined)),
    conversation,
  ]);
  const ledger = new Ledger(slots, input.layout, prices, frozen);
  const fixed = input.frame + input.turn;
  if (fixed + ledger.total > input.limit) {
    return { needed: fixed + ledger.total, sections: sectionsIn(slots) };
  }

  const room = input.limit - fixed;
  const history = new History(past, ledger, conversation);
  const placing = (slot: Slot) => (text?: Measured) => ledger.putWithin(slot, text, room - history.cost);
  let tookLatest = false;
  const waiting = slots.filter(({ section }) => !section);
  for (const slot of waiting.sort((a, b) => rowOf(a).priority - rowOf(b).priority)) {
    const { offered } = slot;
    const place = placing(slot);
    if (!offered) tookLatest = history.takeNext(room, past.memoryWindow);
    else if ("within" in offered) slot.section = offered.within(place, history.firstSeq);
    else if (!isPresent(offered) || !place(offered.passage))
      slot.section = dropSection(offered, "window-limit");
    else slot.section = offered;
    if (summary && offered === summary && slot.text) history.summarisedThrough = summary.throughSeq;
  }
  if (tookLatest) {
    const olderRoom =
      Math.min(input.limit, input.olderUpTo?.tokens(fixed + ledger.total) ?? Infinity) - fixed;
    const most = Math.min(past.memoryWindow ?? Infinity, input.olderUpTo?.messages ?? Infinity);
    while (history.takeNext(olderRoom, most)) {
      history.takeAll(olderRoom, most);
      // Recall lets go of what the history has taken in, which may leave room for more of it.
      for (const slot of waiting) {
        if (slot.offered && "within" in slot.offered && slot.offered.avoidsHistory)
          slot.section = slot.offered.within(placing(slot), history.firstSeq);
      }
    }
  }

  const { kept, receipt } = history.result();
  conversation.section = history.transcript(kept, receipt, prices);
  return {
    sections: sectionsIn(slots),
    summary,
    kept,
    history: receipt,
    stoppedBy: history.stoppedBy,
    spend: ledger.spend,
  };
}

function sectionsIn(slots: readonly Slot[]): Section[] {
  return slots.map(({ section }) => section).filter((section) => section !== undefined);
}

/** A required section is in its slot from the start. */
function slotFor(offered: Section | Divisible, isFrozen: boolean): Slot {
  const { kind } = offered;
  if ("within" in offered || !(isFrozen || rowOf(offered).priority === REQUIRED)) return { kind, offered };
  return { kind, offered, section: offered, text: isPresent(offered) ? offered.passage : undefined };
}

export function isOverflow<T extends object>(result: T | Overflow): result is Overflow {
  return "needed" in result;
}
