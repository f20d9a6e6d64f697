import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { request } from "undici";
import type { ChatMessage } from "../workload/chat.js";

export const MODEL = "gpt-4o";

const event = (delta: object, finish_reason: string | null = null): string => {
  const head = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: MODEL };
  return `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
};

/** A stream that is open from the mock model, through a contender, to its client. */
export interface Stream {
  readonly firstByteMs: number;
  /** Has the model say a word, and gives the time until its client has that. */
  say(): Promise<number>;
  end(): Promise<void>;
}

/** A mock model in this process, so that one clock times a chunk at both of its ends. */
export async function startModel() {
  const waiting = new Map<string, ServerResponse>();
  const server = createServer(async (incoming, response) => {
    const [, id = ""] = /"user": ?"(\d+)"/.exec(await text(incoming)) ?? [];
    waiting.set(id, response);
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .write(event({ role: "assistant", content: "A" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  let streams = 0;

  async function open(base: string, messages: readonly ChatMessage[], headers = {}): Promise<Stream> {
    const user = String(++streams);
    const json = JSON.stringify({ user, model: MODEL, stream: true, messages });
    const start = performance.now();
    const { statusCode, body } = await post(`${base}/chat/completions`, json, headers);
    if (statusCode !== 200) throw new Error(`${base} answered ${statusCode}: ${await body.text()}`);
    const chunks = body[Symbol.asyncIterator]();
    await chunks.next();
    const firstByteMs = performance.now() - start;
    const response = waiting.get(user) as ServerResponse;
    waiting.delete(user);
    return {
      firstByteMs,
      async say() {
        const said = performance.now();
        response.write(event({ content: " word" }));
        await chunks.next();
        return performance.now() - said;
      },
      async end() {
        response.end(`${event({}, "stop")}data: [DONE]\n\n`);
        while (!(await chunks.next()).done);
      },
    };
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, open };
}

export function post(url: string, body: string, headers = {}) {
  return request(url, { method: "POST", headers: { "content-type": "application/json", ...headers }, body });
}
