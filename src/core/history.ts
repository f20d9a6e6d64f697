import { type Exchange, lastSeqOf } from "./exchange.js";
import type { Ledger, Line, Prices } from "./ledger.js";
import type { Chunk, Passage } from "./passage.js";
import { historyReceipt, type HistoryReceipt, type Reason } from "./receipt.js";
import { droppedSection, type Section } from "./section.js";
import { TRANSCRIPT } from "./transcript.js";

export interface PricedExchange extends Exchange {
  /** As messages, its cost with framing. In a transcript, the weight of its lines. */
  readonly cost: number;
  readonly lines: Passage;
}

/** The end of a conversation: as far back as a window could reach. */
export interface Past<E extends PricedExchange> {
  /** Oldest first. */
  readonly exchanges: readonly E[];
  /** Of the whole conversation, in messages. */
  readonly length: number;
  /** Whether it is shown as the section `conversation`, and not as messages. */
  readonly isTranscript: boolean;
  readonly memoryWindow?: number;
  /** Exchanges that start before this message stay out. */
  readonly fromSeq?: number;
  /** At a step: what the window before said of those. */
  readonly before?: HistoryReceipt;
}

/** Takes past exchanges into a window, newest first. It stops at the first that does not fit, so there are no gaps. */
export class History<E extends PricedExchange> {
  summarisedThrough: number;
  stoppedBy?: Reason;
  firstSeq: number;
  private tokens = 0;
  private next: number;

  constructor(
    private readonly past: Past<E>,
    private readonly ledger: Ledger,
    /** The transcript's. */
    private readonly line: Line,
  ) {
    this.summarisedThrough = past.before?.summarised ?? 0;
    this.next = past.exchanges.length - 1;
    this.firstSeq = past.length + 1;
  }

  /** What the history costs outside the ledger: a transcript is a section, and is in it. */
  get cost(): number {
    return this.past.isTranscript ? 0 : this.tokens;
  }

  /** Takes all that fit, in few tries: each exchange adds to the cost, so the last of a stretch decides for it. */
  takeAll(room: number, mostMessages: number): void {
    for (let stretch = this.next + 1; stretch > 1;) {
      stretch = Math.ceil(stretch / 2);
      this.takeNext(room, mostMessages, stretch);
    }
    while (this.takeNext(room, mostMessages));
  }

  takeNext(room: number, mostMessages = Infinity, stretch = 1): boolean {
    const { exchanges, length, fromSeq = 1, isTranscript } = this.past;
    this.stoppedBy = undefined;
    if (this.firstSeq <= Math.max(fromSeq, this.summarisedThrough + 1)) return false;
    if (length - this.firstSeq + 1 >= mostMessages) return this.stop("memory-window");
    const last = this.next + 1 - stretch;
    const exchange = last < 0 ? undefined : exchanges[last];
    if (!exchange) return this.stop("window-limit");
    if (exchange.firstSeq < fromSeq || lastSeqOf(exchange) <= this.summarisedThrough) return false;
    if (length - exchange.firstSeq + 1 > mostMessages) return this.stop("memory-window");

    let { tokens } = this;
    for (let at = last; at <= this.next; at++) tokens += (exchanges[at] as E).cost;
    const fits = isTranscript
      ? this.ledger.putWithin(this.line, TRANSCRIPT.measure(tokens), room)
      : this.ledger.total + tokens <= room;
    if (!fits) return this.stop("window-limit");
    this.tokens = tokens;
    this.firstSeq = exchange.firstSeq;
    this.next = last - 1;
    return true;
  }

  result(): { kept: readonly E[]; receipt: HistoryReceipt } {
    const { exchanges, length, before } = this.past;
    return {
      kept: exchanges.slice(this.next + 1),
      receipt: historyReceipt(
        length,
        this.firstSeq,
        this.summarisedThrough,
        this.stoppedBy ?? before?.reason,
      ),
    };
  }

  transcript(
    kept: readonly E[],
    { dropped, reason }: HistoryReceipt,
    { count }: Prices,
  ): Section | undefined {
    if (!this.past.isTranscript) return undefined;
    const [kind, id, budgetTokens] = ["conversation", "conversation", null] as const;
    if (kept.length === 0)
      return dropped > 0 ? droppedSection(kind, { id, budgetTokens, reason }) : undefined;
    const items: Chunk[] = [];
    let tokens = 0;
    for (const { lines } of kept) {
      tokens += lines.tokens(count);
      for (const chunk of lines.chunks) items.push(chunk);
    }
    const usedTokens = TRANSCRIPT.measure(tokens).tokens(count);
    return {
      kind,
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
