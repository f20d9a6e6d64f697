import type { Exchange } from "../core/exchange.js";
import type { Message } from "../core/message.js";
import { pairCalls, roundStarts } from "../core/pairing.js";
import type { Repair } from "../core/receipt.js";
import { MessageRun } from "./render/message-run.js";

/** A turn's own exchange: the brief, then rounds of calls and results. A step renders only the rounds that it adds. */
export class Loop implements Exchange {
  private constructor(
    /** The brief, and what precedes the model's first message. */
    readonly opening: MessageRun,
    readonly rounds: readonly MessageRun[],
  ) {}

  static of(firstSeq: number, messages: readonly Message[]): Loop {
    const whole = new Loop(new MessageRun(firstSeq, messages), []);
    return messages.length > 1 ? whole.with([]) : whole;
  }

  get firstSeq(): number {
    return this.opening.firstSeq;
  }

  /** The `seq` that the next message will have. */
  get endSeq(): number {
    const { firstSeq, messages } = this.rounds.at(-1) ?? this.opening;
    return firstSeq + messages.length;
  }

  get messages(): Message[] {
    return [this.opening, ...this.rounds].flatMap(({ messages }) => messages);
  }

  with(added: readonly Message[]): Loop {
    const runs = [this.opening, ...this.rounds];
    const last = this.rounds.at(-1) ?? this.opening;
    let open: Exchange = { firstSeq: last.firstSeq, messages: [...last.messages, ...added] };
    // A result that comes late joins its round to all those in between.
    if (hasStrayResult(open, this.endSeq))
      open = { firstSeq: this.firstSeq, messages: [...this.messages, ...added] };

    const closed = runs.filter(({ firstSeq }) => firstSeq < open.firstSeq);
    const known = new Map(runs.slice(closed.length).map((run) => [run.firstSeq, run]));
    const starts = [open.firstSeq, ...roundStarts(open)];
    const split = starts.map((start, index) => {
      const messages = open.messages.slice(
        start - open.firstSeq,
        (starts[index + 1] ?? Infinity) - open.firstSeq,
      );
      const run = known.get(start);
      return run?.messages.length === messages.length ? run : new MessageRun(start, messages);
    });
    const [opening = this.opening, ...rounds] = [...closed, ...split];
    return new Loop(opening, rounds);
  }
}

function hasStrayResult(exchange: Exchange, fromSeq: number): boolean {
  const repairs: Repair[] = [];
  pairCalls(exchange, repairs);
  return repairs.some(({ code, seq = 0 }) => code === "result-stray" && seq >= fromSeq);
}
