import { type Pausable, paced } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { MessageIndex } from "../../search/message-index.js";
import type { Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";

// A message's row may hold megabytes of attachments.
const MESSAGES_A_READ = 128;
// With its line in the section.
const BYTES_OF_A_CHAR = 4;
const BYTES_OF_A_PART = 200;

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
      const { role, content, name, toolCallId, isError, toolCalls: calls } = JSON.parse(json) as Message;
      const toolCalls = calls?.map((call) => ({ id: call.id, name: call.name, arguments: "" }));
      const message = { role, content, name, toolCallId, isError, toolCalls };
      cache.set(
        key,
        message,
        BYTES_OF_A_CHAR * content.length + BYTES_OF_A_PART * (2 + (calls?.length ?? 0)),
      );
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
