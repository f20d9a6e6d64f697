import { type Pausable, paced } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { MessageIndex } from "../../search/message-index.js";
import type { Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";

// A message's row may hold megabytes of attachments.
const MESSAGES_A_READ = 64;

/** Messages by their numbers in the index, with their text and their calls' names only. One that is gone is absent. */
export async function readMessages(
  { caches, store }: Runtime,
  { app, subject }: Owner,
  index: MessageIndex,
  numbers: readonly number[],
): Promise<Map<number, Message>> {
  const messages = new Map<number, Message>();
  const missing = [...new Set(numbers)].flatMap((number) => {
    const { run, seq } = index.placeOf(number);
    const { sessionId, session, edits } = run;
    const [cache, key] = [
      caches.of<Message>("quoted", { app, subject, session }),
      `${sessionId} ${edits} ${seq}`,
    ];
    const known = cache.get(key);
    if (known) messages.set(number, known);
    return known ? [] : { number, cache, key, address: { sessionId, edits, seq } };
  });

  function* keep(some: typeof missing, found: readonly (string | undefined)[]): Pausable<void> {
    for (const [place, { number, cache, key }] of some.entries()) {
      const json = found[place];
      if (json === undefined) continue;
      const {
        attachments: _attachments,
        reasoning: _reasoning,
        toolCalls,
        ...text
      } = JSON.parse(json) as Message;
      const message = { ...text, toolCalls: toolCalls?.map((call) => ({ ...call, arguments: "" })) };
      cache.set(key, message, 2 * text.content.length + 200 * (1 + (toolCalls?.length ?? 0)));
      messages.set(number, message);
      yield;
    }
  }
  for (let from = 0; from < missing.length; from += MESSAGES_A_READ) {
    const some = missing.slice(from, from + MESSAGES_A_READ);
    await paced(keep(some, await store.search.readMessages(some.map(({ address }) => address))));
  }
  return messages;
}
