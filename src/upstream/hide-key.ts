const MARK = "[key]";

export function withoutKey(text: string, key: string): string {
  return text.replaceAll(key, MARK);
}

/** The same bytes but for the key, also where it spans chunks. Only an end that may start the key waits. */
export async function* hideKey(chunks: AsyncIterable<Buffer>, key: string): AsyncGenerator<Buffer> {
  // In Latin-1 each byte is one character, so a chunk may end anywhere. A key is ASCII.
  let waiting = "";
  try {
    for await (const chunk of chunks) {
      const text = withoutKey(waiting + chunk.toString("latin1"), key);
      let ready = Math.max(0, text.length - key.length + 1);
      while (!key.startsWith(text.slice(ready))) ready++;
      waiting = text.slice(ready);
      if (ready > 0) yield Buffer.from(text.slice(0, ready), "latin1");
    }
  } catch (error) {
    yield Buffer.from(waiting, "latin1");
    throw error;
  }
  yield Buffer.from(waiting, "latin1");
}
