import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const QUIET_MS = 2000;

/**
 * Stands before an `/embeddings` endpoint and asks it for each text once, so that a turn can be timed without the
 * model. With a `file` it remembers between runs.
 */
export async function rememberingProxy(url: string, model: string, file?: string) {
  const lines = file && existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const known = new Map<string, string>(lines.map((line) => JSON.parse(line)));
  let [open, lastAt] = [0, 0];

  async function vectorsOf(given: readonly string[]): Promise<string[]> {
    // The timed messages are copies that differ in a last word. They share a vector.
    const texts = given.map((text) => text.replace(/ #\w+$/, ""));
    const input = [...new Set(texts.filter((text) => !known.has(text)))];
    if (input.length > 0) {
      const headers = { "content-type": "application/json" };
      const response = await fetch(`${url}/embeddings`, {
        method: "POST",
        headers,
        body: JSON.stringify({ model, input }),
      });
      if (!response.ok) throw new Error(await response.text());
      const { data } = (await response.json()) as { data: { embedding: number[] }[] };
      for (const [at, text] of input.entries()) {
        const vector = JSON.stringify(data[at]?.embedding.map((value) => Number(value.toPrecision(7))));
        known.set(text, vector);
        if (file) appendFileSync(file, `${JSON.stringify([text, vector])}\n`);
      }
    }
    return texts.map((text) => `{"embedding":${known.get(text)}}`);
  }

  const server = createServer(async (request, response) => {
    open++;
    await vectorsOf(((await json(request)) as { input: string[] }).input).then(
      (rows) => response.end(`{"data":[${rows.join()}]}`),
      (error: Error) => response.writeHead(502).end(error.message),
    );
    [open, lastAt] = [open - 1, performance.now()];
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** So that no call of Mullion's runs out of time on a busy machine. */
    async learn(texts: readonly string[]): Promise<void> {
      await vectorsOf(["Is the server there?"]);
      // One that is refused is left to Mullion.
      for (const text of texts) await vectorsOf([text]).catch(() => {});
    },
    /** Resolves once the background has stopped calling. */
    async quiet(): Promise<void> {
      lastAt = performance.now();
      while (open > 0 || performance.now() - lastAt < QUIET_MS) await sleep(100);
    },
  };
}
