import { fingerprint } from "../../base/fingerprint.js";
import { letOthersRun, type Pausable, paced } from "../../base/pace.js";
import { lastSeqOf, splitExchanges } from "../../core/exchange.js";
import { type Message, opensExchange } from "../../core/message.js";
import { notFound } from "../../core/not-found.js";
import type { SessionStore, StoredMessage } from "../../store/store.js";
import type { Conversation } from "../../window/inputs.js";
import { MessageRun } from "../../window/render/message-run.js";
import { fromStoredMessage } from "../sessions/incoming.js";

/** Rows are read in one stretch, so a window longer than this takes further reads. */
export const TOKENS_A_READ = 200_000;

export const NO_CONVERSATION: Conversation = { length: 0, exchanges: [] };

/** A stored session as it stood at one length. It reads back from its end as far as it is asked to. */
export class SessionReader implements Conversation {
  exchanges: readonly MessageRun[];

  /** `known` is what has been read of the session before, at any length. Its exchanges keep their renderings. */
  constructor(
    private readonly store: SessionStore,
    readonly session: { readonly id: string; readonly name: string; readonly edits: number },
    readonly length: number,
    known: Conversation = NO_CONVERSATION,
  ) {
    this.exchanges = known.length < length ? [] : endingAt(known, length);
  }

  upTo(seq: number): SessionReader {
    return new SessionReader(this.store, this.session, seq, this);
  }

  async readEarlier(tokens: number): Promise<void> {
    for (let left = tokens; left > 0; left -= TOKENS_A_READ) {
      const throughSeq = (this.exchanges[0]?.firstSeq ?? this.length + 1) - 1;
      if (throughSeq === 0) return;
      if (left < tokens) await letOthersRun();
      const { id, name, edits } = this.session;
      const earlier = await this.store.readTail(id, throughSeq, Math.min(left, TOKENS_A_READ), edits);
      if (earlier.length === 0) throw notFound("session", name);
      this.exchanges = meet(await paced(exchangesOf(earlier)), this.exchanges);
    }
  }
}

/** A conversation once it has `length` messages, given its last few. They may start after a gap. */
export function* grownTo(
  known: Conversation,
  length: number,
  newest: readonly StoredMessage[],
): Pausable<Conversation> {
  if (length === known.length && newest.length === 0) return known;
  const added = yield* exchangesOf(newest);
  return { length, exchanges: newest[0]?.seq === known.length + 1 ? meet(known.exchanges, added) : added };
}

function endingAt(known: Conversation, length: number): readonly MessageRun[] {
  if (length === known.length) return known.exchanges;
  const exchanges = known.exchanges.filter(({ firstSeq }) => firstSeq <= length);
  const last = exchanges.at(-1);
  if (!last || lastSeqOf(last) === length) return exchanges;
  return exchanges.with(
    -1,
    new MessageRun(last.firstSeq, last.messages.slice(0, length - last.firstSeq + 1)),
  );
}

function* exchangesOf(stored: readonly StoredMessage[]): Pausable<MessageRun[]> {
  const messages: Message[] = [];
  for (const message of stored) {
    messages.push(fromStoredMessage(message));
    yield;
  }
  const [start, runs]: [number, MessageRun[]] = [stored[0]?.seq ?? 1, []];
  for (const { firstSeq, messages: own } of splitExchanges(messages, start)) {
    const rows = stored.slice(firstSeq - start, firstSeq - start + own.length);
    runs.push(new MessageRun(firstSeq, own, fingerprint(rows.map(({ json }) => json).join())));
    yield;
  }
  return runs;
}

/** Joins two parts of a conversation. One exchange may lie across the seam. */
function meet(earlier: readonly MessageRun[], later: readonly MessageRun[]): MessageRun[] {
  const [before, after] = [earlier.at(-1), later[0]];
  if (!before || !after || opensExchange(after.messages[0])) return [...earlier, ...later];
  const across = new MessageRun(before.firstSeq, [...before.messages, ...after.messages]);
  return [...earlier.slice(0, -1), across, ...later.slice(1)];
}
