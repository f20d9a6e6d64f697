import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { sendReply } from "../../gateway/replies.ts";
import { sendJson } from "../../upstream/mock-upstream.ts";
import { listOf } from "./random.ts";

export const GATEWAY = "/gateway/default/helper/chat/completions";
export const REPLY = "Noted, and done.";
export const SUMMARISE = { upstream: "openai", format: "openai-chat", model: "gpt-4o-mini" };
export const EMBEDDINGS = { upstream: "openai", model: "small" };

const DIMENSIONS = 384;

function vectorOf(text) {
  const vector = listOf(DIMENSIONS, () => 0);
  for (let at = 0; at < 64; at++) vector[(31 * (text.charCodeAt(at) || 0) + at) % DIMENSIONS]++;
  return vector;
}

async function answer(request, response) {
  const bytes = await buffer(request);
  if (request.url.endsWith("/embeddings")) {
    const data = JSON.parse(bytes).input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    return sendJson(response, { data });
  }
  // Parsing a large body would hold up the timing of other calls.
  const body = { model: "gpt-4o", stream: bytes.includes('"stream":true') };
  sendReply(response, { url: request.url, body }, { text: REPLY });
}

let started;

/** The URL of a mock on loopback that answers chats and embeddings for as long as this process runs. */
export function modelUrl() {
  return (started ??= (async () => {
    // A server under test may be killed in the middle of a call.
    const server = createServer((request, response) =>
      answer(request, response).catch(() => response.destroy()),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${server.address().port}`;
  })());
}
