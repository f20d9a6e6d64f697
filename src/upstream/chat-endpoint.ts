import { request } from "undici";
import { stringifyExact } from "../base/json.js";
import { Defect, figure } from "../core/defect.js";

/** An OpenAI-compatible endpoint. Only the operator sets it. */
export interface ModelEndpoint {
  /** Its base, such as `http://localhost:11434/v1`, or the whole `/chat/completions` URL. */
  readonly url: string;
  /** Sent in place of the turn's own model. */
  readonly name?: string;
  readonly key?: string;
  /** For the whole call, from connecting to the last byte. */
  readonly timeoutMs?: number;
}

const TIMEOUT_MS = 120_000;
const REPLY_BYTES = 4 * 1024 * 1024;
const QUOTED_CHARACTERS = 400;

const unavailable = (detail: string, cause?: unknown): Defect =>
  new Defect("model-unavailable", detail, {}, { cause });

function completionsUrl(base: string): URL {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/?$/, "")}/chat/completions`;
  return url;
}

async function readCapped(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > REPLY_BYTES)
      throw unavailable(`The model's reply is over ${figure(REPLY_BYTES)} bytes. Lower budget.outputTokens.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Redirects are not followed, so the key goes to the operator's URL alone. */
async function post({ url, key, timeoutMs = TIMEOUT_MS }: ModelEndpoint, json: string, stop: AbortSignal) {
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const { statusCode, body } = await request(completionsUrl(url), {
      method: "POST",
      headers: { "content-type": "application/json", authorization: key && `Bearer ${key}` },
      body: json,
      signal: AbortSignal.any([deadline, stop]),
    });
    return { status: statusCode, text: await readCapped(body) };
  } catch (error) {
    if (error instanceof Defect) throw error;
    if (deadline.aborted)
      throw unavailable(`The model did not answer within ${timeoutMs / 1000} s. Try again.`, error);
    const code = (error as { code?: unknown }).code ?? "no error code";
    throw unavailable(
      `The model's endpoint could not be reached (${String(code)}). Check --model-url.`,
      error,
    );
  }
}

export async function ask<T>(to: ModelEndpoint, body: object, read: (json: string) => T, stop: AbortSignal) {
  const { status, text } = await post(to, stringifyExact(body), stop);
  // Some endpoints quote a key, whole or in part, when they refuse it.
  if (status === 401) throw unavailable("The model's endpoint refused the key. Check MULLION_MODEL_KEY.");
  const quote = () => (to.key ? text.replaceAll(to.key, "[key]") : text).slice(0, QUOTED_CHARACTERS);
  if (status !== 200) throw unavailable(`The model's endpoint answered ${status}: ${quote()}`);
  try {
    return read(text);
  } catch {
    throw unavailable(`The reply is not a chat completion. Check --model-url. It starts: ${quote()}`);
  }
}
