import { type Message, opensExchange } from "./message.js";
import type { Repair } from "./receipt.js";

/** A user message and all that follows it up to the next. What comes before the first user message is one too. */
export interface Exchange {
  /** The place of its first message in the conversation, from 1. */
  readonly firstSeq: number;
  readonly messages: readonly Message[];
}

/** A message as the window shows it. One that a repair added has the `seq` of the message that called for it. */
export interface Shown {
  readonly seq: number;
  readonly message: Message;
  /** Of a result that is over its tool's budget: all of it, as its view shows it. */
  readonly whole?: string;
  /** Whether it is Mullion's own, in place of messages that are left out. */
  readonly isNote?: boolean;
}

export interface ShownExchange {
  readonly shown: readonly Shown[];
  readonly repairs: readonly Repair[];
}

export function lastSeqOf({ firstSeq, messages }: Exchange): number {
  return firstSeq + messages.length - 1;
}

export function splitExchanges(messages: readonly Message[], firstSeq: number): Exchange[] {
  const exchanges: Exchange[] = [];
  let start = 0;
  for (let end = 1; end <= messages.length; end++) {
    if (end < messages.length && !opensExchange(messages[end])) continue;
    exchanges.push({ firstSeq: firstSeq + start, messages: messages.slice(start, end) });
    start = end;
  }
  return exchanges;
}
