import { type Pausable, paced } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import { entryOf } from "../../search/message-entry.js";
import type { StoredMessage } from "../../store/store.js";
import type { JobKind } from "../background/jobs.js";

/** Stored messages with their entries, to be indexed under a session that has not had them indexed. */
export function* withEntries(messages: readonly StoredMessage[]): Pausable<StoredMessage[]> {
  const entered: StoredMessage[] = [];
  for (const message of messages) {
    entered.push({
      ...message,
      entry: yield* entryOf(JSON.parse(message.json) as Message, message.contentTokens),
    });
    yield;
  }
  return entered;
}

// A job that is run again cuts the same parts, and the store skips those that it has.
const MESSAGES_A_PART = 128;

/** Indexes what an earlier release stored of a session. The migration asks for one of these for each. */
export const indexJob: JobKind = {
  kind: "index",
  atOnce: 8,
  async run({ store }, { sessionId, json }, signal) {
    const { length, storedAt } = JSON.parse(json) as { length: number; storedAt: number };
    for (let afterSeq = 0; afterSeq < length; afterSeq += MESSAGES_A_PART) {
      signal.throwIfAborted();
      const count = Math.min(MESSAGES_A_PART, length - afterSeq);
      const stored = await store.sessions.listMessages(sessionId, afterSeq, count, 0);
      const messages = (await paced(withEntries(stored))).map(({ entry }) => ({ entry }));
      await store.search.indexOld({ sessionId, afterSeq, messages, now: storedAt });
    }
  },
};
