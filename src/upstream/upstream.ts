import type { Readable } from "node:stream";
import { type Dispatcher, request } from "undici";
import { Defect, figure } from "../core/defect.js";
import type { ProviderFormat } from "../core/settings.js";
import { hideKey, withoutKey } from "./hide-key.js";

/** A model's host. Only the operator names one. */
export interface UpstreamSettings {
  /** The base URL that the provider's SDK would take. */
  readonly url: string;
  readonly key?: string;
  /** The only apps that may use it. All may unless given. */
  readonly apps?: readonly string[];
  /** The longest wait for a reply to start, and for each later part of it. */
  readonly timeoutMs?: number;
}

/** What messages call an upstream and its settings. Its URL may hold a secret, so they never quote that. */
export interface Wording {
  readonly name: string;
  readonly urlSetting: string;
  readonly keySetting: string;
}

export type Headers = Readonly<Record<string, string | string[] | undefined>>;

export interface Sending {
  /** Decides how the key is sent. */
  readonly format: ProviderFormat;
  /** After the base URL, percent-encoded. */
  readonly path: string;
  /** Without its `?`. It follows the base URL's own. */
  readonly query?: string;
  readonly headers?: Headers;
  /** A stream needs a `content-length` among the headers. */
  readonly body: string | Buffer | Readable;
  /** Ends the call, which then fails with the signal's reason. */
  readonly signal: AbortSignal;
}

/** A reply as it arrives, with the key hidden wherever the upstream quotes it. */
export interface Arriving {
  readonly status: number;
  readonly headers: Headers;
  /** Read it to its end, or abort the call. */
  readonly body: AsyncIterable<Buffer>;
}

const KEY_HEADERS: Partial<Record<ProviderFormat, string>> = {
  anthropic: "x-api-key",
  gemini: "x-goog-api-key",
};

// A local server's key is often a word, such as "ollama", which a model may well write.
const SHORTEST_SECRET = 16;

/** The model could not be heard. `stalled`: it was silent for too long. */
export class UpstreamFault extends Defect {
  constructor(
    detail: string,
    readonly stalled = false,
  ) {
    super("model-unavailable", detail);
  }
}

/** Carries calls to one host. It follows no redirect, so the key goes to the operator's URL alone. */
export class Upstream {
  readonly #settings: UpstreamSettings;

  constructor(
    settings: UpstreamSettings,
    readonly wording: Wording,
    readonly timeoutMs: number,
    private readonly dispatcher: Dispatcher,
  ) {
    this.#settings = settings;
  }

  async send({ format, path, query, headers, body, signal }: Sending): Promise<Arriving> {
    const { key } = this.#settings;
    const keyHeader = KEY_HEADERS[format];
    const reply = await request(this.#urlOf(path, query), {
      method: "POST",
      headers: {
        ...(format === "anthropic" && { "anthropic-version": "2023-06-01" }),
        ...headers,
        "content-type": "application/json",
        "accept-encoding": "identity",
        ...(key && (keyHeader ? { [keyHeader]: key } : { authorization: `Bearer ${key}` })),
      },
      body,
      signal,
      headersTimeout: this.timeoutMs,
      bodyTimeout: this.timeoutMs,
      dispatcher: this.dispatcher,
    }).catch((error: unknown) => this.#fail(error, signal, "could not be reached"));

    const status = reply.statusCode;
    const chunks = this.#read(reply.body, signal);
    if (!key || (status < 300 && key.length < SHORTEST_SECRET)) {
      return { status, headers: reply.headers, body: chunks };
    }
    const hidden = Object.entries(reply.headers).map(([name, value = ""]) => [
      name,
      Array.isArray(value) ? value.map((each) => withoutKey(each, key)) : withoutKey(value, key),
    ]);
    return { status, headers: Object.fromEntries(hidden), body: hideKey(chunks, key) };
  }

  #urlOf(path: string, query = ""): URL {
    const url = new URL(this.#settings.url);
    const base = url.pathname.replace(/\/$/, "");
    url.pathname = base.endsWith(path) ? base : base + path;
    url.search = [url.search.slice(1), query].filter(Boolean).join("&");
    return url;
  }

  async *#read(body: Readable, signal: AbortSignal): AsyncGenerator<Buffer> {
    try {
      yield* body;
    } catch (error) {
      // Iteration ends at a fault, and leaves out what had arrived before it but was not yet read.
      for (let rest: Buffer | null; (rest = body.read());) yield rest;
      this.#fail(error, signal, "broke off its reply");
    }
  }

  /** Keeps only the error's code: the rest of it may quote the URL or a header. */
  #fail(error: unknown, signal: AbortSignal, what: string): never {
    signal.throwIfAborted();
    const { name, urlSetting } = this.wording;
    const { code = "no error code" } = error as { code?: string };
    if (code === "UND_ERR_HEADERS_TIMEOUT" || code === "UND_ERR_BODY_TIMEOUT") {
      throw new UpstreamFault(`${name} was silent for ${figure(this.timeoutMs)} ms. Try again.`, true);
    }
    throw new UpstreamFault(`${name} ${what} (${code}). Check ${urlSetting} and any proxy variables.`);
  }
}
