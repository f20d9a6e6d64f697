import type { Pausable } from "../../base/pace.js";
import { lastSeqOf, splitExchanges } from "../../core/exchange.js";
import { parseExact } from "../../base/json.js";
import type { Message } from "../../core/message.js";
import type { StoredMessage } from "../../store/store.js";
import { counterFor } from "../../tokens/counter.js";
import { type Conversation, PastExchange } from "../../window/write-past.js";

/** The end of a stored conversation, as far back as it has been read. Its exchanges keep their renderings. */
export class Tail implements Conversation {
  constructor(
    readonly length: number,
    readonly exchanges: readonly PastExchange[] = [],
  ) {}

  /** The first message that has been read. */
  get fromSeq(): number {
    return this.exchanges[0]?.firstSeq ?? this.length + 1;
  }

  /** The conversation once it has `length` messages, given its last few. */
  *grownTo(length: number, newest: readonly StoredMessage[]): Pausable<Tail> {
    if (length === this.length && newest.length === 0) return this;
    const firstSeq = newest[0]?.seq ?? length + 1;
    const added = yield* exchangesOf(newest, firstSeq);
    return new Tail(length, firstSeq === this.length + 1 ? meet(this.exchanges, added) : added);
  }

  /** With the messages that come just before those read so far. */
  *withEarlier(earlier: readonly StoredMessage[]): Pausable<Tail> {
    const added = yield* exchangesOf(earlier, this.fromSeq - earlier.length);
    return new Tail(this.length, meet(added, this.exchanges));
  }

  /** The conversation as it stood when it had `length` messages. */
  upTo(length: number): Tail {
    if (length === this.length) return this;
    if (length > this.length) return new Tail(length);
    const exchanges = this.exchanges.filter(({ firstSeq }) => firstSeq <= length);
    const last = exchanges.at(-1);
    if (last && lastSeqOf(last) > length) {
      exchanges[exchanges.length - 1] = new PastExchange(
        last.firstSeq,
        last.messages.slice(0, length - last.firstSeq + 1),
      );
    }
    return new Tail(length, exchanges);
  }

  from(seq: number): Tail {
    return new Tail(
      this.length,
      this.exchanges.filter(({ firstSeq }) => firstSeq >= seq),
    );
  }
}

function* exchangesOf(stored: readonly StoredMessage[], firstSeq: number): Pausable<PastExchange[]> {
  const messages: Message[] = [];
  for (const { json, contentTokens } of stored) {
    const message = parseExact(json) as Message;
    counterFor().remember(message.content, contentTokens);
    messages.push(message);
    yield;
  }
  return splitExchanges(messages, firstSeq).map(
    (exchange) => new PastExchange(exchange.firstSeq, exchange.messages),
  );
}

/** Joins two stretches of a conversation. One exchange may lie across the seam. */
function meet(earlier: readonly PastExchange[], later: readonly PastExchange[]): PastExchange[] {
  const [before, after] = [earlier.at(-1), later[0]];
  if (!before || !after || after.messages[0]?.role === "user") return [...earlier, ...later];
  const across = new PastExchange(before.firstSeq, [...before.messages, ...after.messages]);
  return [...earlier.slice(0, -1), across, ...later.slice(1)];
}
