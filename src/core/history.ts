import { type Exchange, lastSeqOf } from "./exchange.js";
import type { Ledger, Prices } from "./ledger.js";
import type { Chunk, Passage } from "./passage.js";
import { historyReceipt, type HistoryReceipt, type Reason } from "./receipt.js";
import { droppedSection, type Section } from "./section.js";
import type { Shape } from "./settings.js";
import { TRANSCRIPT } from "./transcript.js";

/** The end of a conversation: as much of it as has been read. */
export interface Past<E extends Exchange> {
  /** Oldest first. Where the conversation goes further back, the first may lack its start. */
  readonly exchanges: readonly E[];
  /** Of the whole conversation, in messages. */
  readonly length: number;
  /** As messages, its cost with framing. In a transcript, the weight of its lines. */
  cost(exchange: E): number;
  lines(exchange: E): Passage;
}

export interface HistoryInput<E extends Exchange> {
  readonly past: Past<E>;
  readonly shape: Shape;
  readonly prices: Prices;
  /** Exchanges that start before this message stay out. */
  readonly fromSeq?: number;
}

/** Takes past exchanges into a window, newest first. It stops at the first that does not fit, so there are no gaps. */
export class History<E extends Exchange> {
  summarisedThrough = 0;
  stoppedBy?: Reason;
  needsEarlier = false;
  private tokens = 0;
  private next: number;
  private firstSeq: number;

  constructor(
    private readonly input: HistoryInput<E>,
    private readonly ledger: Ledger,
  ) {
    this.next = input.past.exchanges.length - 1;
    this.firstSeq = input.past.length + 1;
  }

  /** What the history costs outside the ledger: a transcript is a section, and is in it. */
  get cost(): number {
    return this.input.shape.conversation === "system" ? 0 : this.tokens;
  }

  takeNext(room: number, mostMessages = Infinity): boolean {
    const { past, shape, fromSeq = 1 } = this.input;
    const exchange = past.exchanges[this.next];
    const firstIsWhole =
      past.exchanges[this.next + 1]?.messages[0]?.role === "user" || this.firstSeq > past.length;
    const atStart = this.firstSeq === 1;
    if (atStart || (firstIsWhole && this.firstSeq <= Math.max(fromSeq, this.summarisedThrough + 1)))
      return false;

    if (firstIsWhole && past.length - this.firstSeq + 1 >= mostMessages) return this.stop("memory-window");
    if (!exchange) {
      this.needsEarlier = true;
      return false;
    }
    if (exchange.firstSeq < fromSeq || lastSeqOf(exchange) <= this.summarisedThrough) return false;
    if (past.length - exchange.firstSeq + 1 > mostMessages) return this.stop("memory-window");

    const tokens = this.tokens + past.cost(exchange);
    const fits =
      shape.conversation === "system"
        ? this.ledger.putWithin("conversation", TRANSCRIPT.measure(tokens), room)
        : this.ledger.total + tokens <= room;
    if (!fits) return this.stop("window-limit");
    this.tokens = tokens;
    this.firstSeq = exchange.firstSeq;
    this.next--;
    return true;
  }

  result(): { kept: readonly E[]; receipt: HistoryReceipt } {
    const { past, shape } = this.input;
    const reason = shape.layout === "cache" ? "eviction" : this.stoppedBy;
    return {
      kept: past.exchanges.slice(this.next + 1),
      receipt: historyReceipt(past.length, this.firstSeq, this.summarisedThrough, reason),
    };
  }

  transcript(kept: readonly E[], { dropped, reason }: HistoryReceipt): Section | undefined {
    const { past, prices } = this.input;
    const [id, budgetTokens] = ["conversation", null];
    if (kept.length === 0) return dropped > 0 ? droppedSection({ id, budgetTokens, reason }) : undefined;
    const items: Chunk[] = [];
    let tokens = 0;
    for (const exchange of kept) {
      const lines = past.lines(exchange);
      tokens += lines.tokens(prices.count);
      for (const chunk of lines.chunks) items.push(chunk);
    }
    const usedTokens = TRANSCRIPT.measure(tokens).tokens(prices.count);
    return {
      passage: TRANSCRIPT.around(items),
      receipt:
        dropped > 0
          ? { id, budgetTokens, usedTokens, fit: "cut", reason }
          : { id, budgetTokens, usedTokens, fit: "kept" },
    };
  }

  private stop(reason: Reason): false {
    this.stoppedBy = reason;
    return false;
  }
}
