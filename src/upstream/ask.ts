import { z } from "zod";
import { tracedCall } from "../base/gen-ai-spans.js";
import { parseExact } from "../base/json.js";
import { figure } from "../core/defect.js";
import type { ProviderFormat } from "../core/settings.js";
import { type Sending, type Upstream, UpstreamFault } from "./upstream.js";

export interface Bounds {
  /** For the whole call, from connecting to the last byte. The upstream's own unless given. */
  readonly timeoutMs?: number;
  readonly replyBytes?: number;
  /** Ends the call, which then fails with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface Question<Answer> extends Bounds {
  readonly format: ProviderFormat;
  /** Gemini and Bedrock take it in the URL. */
  readonly model: string;
  /** JSON text. */
  readonly body: string | Buffer;
  /** Reads the parsed reply. Whatever it throws means that the reply is nonsense. */
  readonly read: (reply: unknown) => Answer;
}

const REPLY_BYTES = 4 * 1024 * 1024;
const QUOTED_CHARACTERS = 400;

// Far above the 20 or so that a number takes, times the 4,096 that the widest models give.
const BYTES_A_VECTOR = 256 * 1024;

const CALLS: Readonly<Record<ProviderFormat, { path(model: string): string; reply: string }>> = {
  "openai-chat": { path: () => "/chat/completions", reply: "a chat completion" },
  "openai-responses": { path: () => "/responses", reply: "a response" },
  anthropic: { path: () => "/v1/messages", reply: "a message" },
  gemini: { path: (model) => `/v1beta/models/${model}:generateContent`, reply: "generated content" },
  bedrock: { path: (model) => `/model/${model}/converse`, reply: "a Converse reply" },
};

/** Where a format's calls go, after the base URL. */
function pathOf(format: ProviderFormat, model: string): string {
  return CALLS[format].path(encodeURIComponent(model.toWellFormed().replace(/^models\//, "")));
}

/** One request and its whole reply. A fault is the defect `model-unavailable`, which may quote the reply. */
export function ask<Answer>(upstream: Upstream, question: Question<Answer>): Promise<Answer> {
  const { format, model, body, read } = question;
  return tracedCall({ operation: "chat", format, model }, () =>
    exchange(upstream, { format, path: pathOf(format, model), body }, question, CALLS[format].reply, read),
  );
}

const Embeddings = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.float32()).min(1) })),
});

/** One vector for each text, in order and all of one length, from an OpenAI-compatible `/embeddings`. */
export function embed(
  upstream: Upstream,
  model: string,
  texts: readonly string[],
  bounds: Bounds = {},
): Promise<Float32Array[]> {
  const body = JSON.stringify({ model, input: texts });
  const read = (reply: unknown) => {
    const { data } = Embeddings.parse(reply);
    const vectors = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
    const inPlace = vectors.every(
      ({ index, embedding }, at) => (index ?? at) === at && embedding.length === data[0]?.embedding.length,
    );
    if (!inPlace || vectors.length !== texts.length)
      throw new RangeError("The vectors do not match the texts.");
    return vectors.map(({ embedding }) => Float32Array.from(embedding));
  };
  const sized = { replyBytes: REPLY_BYTES + texts.length * BYTES_A_VECTOR, ...bounds };
  const sending = { format: "openai-chat", path: "/embeddings", body } as const;
  return tracedCall({ operation: "embeddings", format: sending.format, model }, () =>
    exchange(upstream, sending, sized, "one vector for each text", read),
  );
}

async function exchange<Answer>(
  upstream: Upstream,
  sending: Omit<Sending, "signal">,
  bounds: Bounds,
  expected: string,
  read: (reply: unknown) => Answer,
): Promise<Answer> {
  const { name, urlSetting, keySetting } = upstream.wording;
  const { status, text } = await receive(upstream, sending, bounds);
  // Some hosts quote a part of a key when they refuse it.
  if (status === 401) throw new UpstreamFault(`${name} refused the key. Check ${keySetting}.`);
  const start = text.slice(0, QUOTED_CHARACTERS);
  if (status !== 200) throw new UpstreamFault(`${name} answered ${status}: ${start}`);
  try {
    return read(parseExact(text));
  } catch {
    throw new UpstreamFault(`The reply is not ${expected}. Check ${urlSetting}. It starts: ${start}`);
  }
}

async function receive(upstream: Upstream, sending: Omit<Sending, "signal">, bounds: Bounds) {
  const { timeoutMs = upstream.timeoutMs, replyBytes = REPLY_BYTES } = bounds;
  const { name } = upstream.wording;
  const late = new AbortController();
  const fault = () =>
    new UpstreamFault(`${name} did not answer within ${timeoutMs / 1000} s. Try again.`, true);
  const timer = setTimeout(() => late.abort(fault()), timeoutMs);
  const stop = () => late.abort(bounds.signal?.reason);
  bounds.signal?.addEventListener("abort", stop);
  try {
    bounds.signal?.throwIfAborted();
    const { status, body } = await upstream.send({ ...sending, signal: late.signal });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > replyBytes) {
        throw new UpstreamFault(`${name} sent over ${figure(replyBytes)} bytes. Ask for a shorter reply.`);
      }
      chunks.push(chunk);
    }
    return { status, text: Buffer.concat(chunks).toString() };
  } finally {
    clearTimeout(timer);
    // AbortSignal.any would leak on Node 20 where the caller's signal lives as long as the process.
    bounds.signal?.removeEventListener("abort", stop);
  }
}
