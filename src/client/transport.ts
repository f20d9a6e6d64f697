import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { figure } from "../core/defect.js";
import { parseExact, stringifyExact } from "../base/json.js";
import { ConnectionError, isProblem, RemoteDefect } from "./errors.js";
import { mayRetry, waitMs } from "./retry.js";

export interface CallOptions {
  /** For one attempt, from sending to the last byte of the answer. 30,000 unless given. */
  readonly timeoutMs?: number;
  /** Further attempts after a failure that may pass. 2 unless given. */
  readonly retries?: number;
  /** Makes a POST safe to repeat from another process too. Unless given, each call makes its own. */
  readonly idempotencyKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

export interface ClientOptions extends Pick<CallOptions, "timeoutMs" | "retries" | "headers"> {
  /** Where the service is. It may have a path, behind a gateway. */
  readonly url: string | URL;
  /** Sent as `Authorization: Bearer`. */
  readonly key?: string;
  /** For a proxy, TLS settings or a pool of your own. undici's global one unless given. */
  readonly dispatcher?: Dispatcher;
}

export interface Route {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With its query. */
  readonly path: string;
  readonly body?: unknown;
  /** A POST that writes, and so needs an idempotency key to be repeated safely. */
  readonly keyed?: boolean;
  /** The answer is not JSON. */
  readonly text?: boolean;
}

type Outcome =
  | { readonly value: unknown }
  | { readonly error: RemoteDefect | ConnectionError; readonly retryAfter?: string };

// A server that asks for a longer wait than this is better reported than waited for.
const LONGEST_WAIT_MS = 60_000;

/** Sends requests, repeats those that fail for a passing reason, and turns refusals into errors. */
export class Transport {
  private readonly origin: string;
  private readonly prefix: string;
  // A true private field, so that logging a client does not print its key.
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    const url = URL.canParse(String(options.url)) ? new URL(options.url) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new TypeError("The service's URL must start with http:// or https:// and name a host.");
    }
    if (url.username || url.password) throw new TypeError("Give the key as a key, not in the service's URL.");
    this.origin = url.origin;
    this.prefix = url.pathname.replace(/\/+$/, "");
    this.#options = options;
  }

  async send<Answer>(route: Route, call: CallOptions = {}): Promise<Answer> {
    const request = this.requestFor(route, call);
    const retries = call.retries ?? this.#options.retries ?? 2;
    let mayHaveRun = false;
    for (let attempt = 0; ; attempt++) {
      const outcome = await this.attempt(request, route, call);
      if ("value" in outcome) return outcome.value as Answer;
      const { error, retryAfter } = outcome;
      // The attempt whose answer was lost did the deleting.
      if (mayHaveRun && route.method === "DELETE" && error.status === 404) return undefined as Answer;
      mayHaveRun ||= error instanceof ConnectionError;

      const wait = waitMs(attempt, retryAfter, Date.now());
      if (attempt >= retries || !mayRetry(error.status) || wait > LONGEST_WAIT_MS) throw error;
      await sleep(wait, undefined, { signal: call.signal }).catch(() => call.signal?.throwIfAborted());
    }
  }

  private requestFor(route: Route, call: CallOptions): Dispatcher.RequestOptions {
    const { key, headers: everyCall } = this.#options;
    const body = route.body === undefined ? undefined : stringifyExact(route.body);
    // A key read from a file ends in a line feed.
    if (key && !/^[\x21-\x7e]+$/.test(key.trim()))
      throw new TypeError("The key may hold only visible ASCII.");
    const headers = new Map([
      ...(key ? [["authorization", `Bearer ${key.trim()}`] as const] : []),
      ...(body === undefined ? [] : [["content-type", "application/json"] as const]),
      ...(route.keyed ? [["idempotency-key", call.idempotencyKey ?? randomUUID()] as const] : []),
      ...Object.entries({ ...everyCall, ...call.headers }).map(([n, v]) => [n.toLowerCase(), v] as const),
    ]);
    return { origin: this.origin, method: route.method, path: this.prefix + route.path, headers, body };
  }

  private async attempt(
    request: Dispatcher.RequestOptions,
    route: Route,
    call: CallOptions,
  ): Promise<Outcome> {
    // Loaded here, so that a program which never calls a server does not pay for it.
    const dispatcher = this.#options.dispatcher ?? (await import("undici")).getGlobalDispatcher();
    const timeoutMs = call.timeoutMs ?? this.#options.timeoutMs ?? 30_000;
    call.signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, Math.min(timeoutMs, 2 ** 31 - 1));
    call.signal?.addEventListener("abort", abort);
    // undici heeds a signal only once it has connected.
    const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener("abort", reject));
    const exchange = async () => {
      // The dispatcher takes the path as it is. A URL would resolve a name such as "..".
      const answer = await dispatcher.request({
        ...request,
        signal: stop.signal,
        headersTimeout: 0,
        bodyTimeout: 0,
      });
      return this.outcomeOf(answer, await answer.body.text(), route);
    };
    try {
      return await Promise.race([exchange(), stopped]);
    } catch (cause) {
      call.signal?.throwIfAborted();
      const { code, message } = cause as NodeJS.ErrnoException;
      if (code === "UND_ERR_INVALID_ARG") throw cause;
      const reason = stop.signal.aborted ? `within ${figure(timeoutMs)} ms` : `(${message || code})`;
      return { error: new ConnectionError(`No answer from ${this.origin} ${reason}.`, undefined, { cause }) };
    } finally {
      clearTimeout(timer);
      call.signal?.removeEventListener("abort", abort);
    }
  }

  private outcomeOf(
    { statusCode: status, headers }: Dispatcher.ResponseData,
    text: string,
    route: Route,
  ): Outcome {
    const succeeded = status >= 200 && status < 300;
    if (status === 204) return { value: undefined };
    if (succeeded && route.text) return { value: text };
    const value = parseOrNothing(text);
    if (succeeded && value !== undefined) return { value };

    const retryAfter = [headers["retry-after"]].flat()[0];
    if (isProblem(value)) return { error: new RemoteDefect(value, status), retryAfter };
    const advice = headers.location
      ? `It redirects to ${String(headers.location)}.`
      : "Check the URL, and any proxy.";
    const message = `${this.origin}${this.prefix} answered ${status}, but not as Mullion does. ${advice}`;
    return { error: new ConnectionError(message, status), retryAfter };
  }
}

function parseOrNothing(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}
