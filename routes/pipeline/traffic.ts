import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { Defect, figure } from "../../src/core/defect.js";
import type { JsonLimits } from "../../src/request/read-json.js";
import { HttpDefect } from "../../src/request/http-defect.js";

/** The limits that only a server has. */
export interface Capacity extends Omit<JsonLimits, "nestingDepth"> {
  readonly requestsInFlight: number;
  /** Of request bodies, after decompression. */
  readonly bytesInFlight: number;
  /** Calls that wait on a model. They last long and cost little, so they are not counted as requests. */
  readonly streams: number;
  /** Time to send a request, and again to read its answer. */
  readonly transferMs: number;
  /** Time that requests in flight get to finish at shutdown. */
  readonly drainMs: number;
}

export const DEFAULT_CAPACITY: Capacity = {
  jsonValues: 4_000_000,
  objectKeys: 100_000,
  requestsInFlight: 1_024,
  bytesInFlight: 96 * 1024 * 1024,
  streams: 2_048,
  transferMs: 60_000,
  drainMs: 20_000,
};

/** One request, from its headers until both its handler and its answer are done. */
export interface TrackedRequest {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  readonly startedAt: number;
  /** In the list of requests in flight, while it is one. */
  place?: number;
  bytes: number;
  working: boolean;
  closedAt?: number;
  /** Since when the client has left unread what was `written` to its connection. */
  unread?: { readonly written: number; readonly since: number };
  defect?: string;
  error?: unknown;
  /** More fields for its log line. They hold none of a user's text. */
  logged?: object;
}

declare module "fastify" {
  interface FastifyRequest {
    tracked: TrackedRequest | undefined;
  }
}

// The number of requests bounds bodies this small, so large ones never crowd them out.
const ALWAYS_TAKEN_BYTES = 64 * 1024;
const DRAIN_POLL_MS = 10;

/** Bounds the requests in flight, drops readers that have stalled, and lets the rest finish at shutdown. */
export class Traffic {
  /** Not a Set: its outgrown tables would keep each request alive until a full collection. */
  readonly #requests: TrackedRequest[] = [];
  /** Each with the size of its body, which it holds until it ends. */
  readonly #streams = new Map<TrackedRequest, number>();
  #streamBytes = 0;
  #bytes = 0;
  #draining = false;

  constructor(
    private readonly capacity: Capacity,
    private readonly onEnd: (tracked: TrackedRequest) => void,
  ) {}

  get requests(): number {
    return this.#requests.length - this.#streams.size;
  }

  get streams(): number {
    return this.#streams.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  watch(app: FastifyInstance): void {
    app.decorateRequest("tracked", undefined);
    app.addHook("onRequest", (request, reply, done) => {
      this.track(request, reply);
      done(this.#refusal(request));
    });
    // A client that hangs up leaves its work running, and that work must still count.
    app.addHook("onRoute", (route) => {
      const { handler } = route;
      route.handler = (request, reply) => this.#working(request.tracked, handler.call(app, request, reply));
    });
    const sweeper = setInterval(() => this.#sweep(), sweepMs(this.capacity)).unref();
    app.addHook("preClose", async () => {
      await this.#drain();
      clearInterval(sweeper);
    });
  }

  track(request: FastifyRequest, reply: FastifyReply): void {
    const tracked = {
      request,
      reply,
      startedAt: performance.now(),
      place: this.#requests.length,
      bytes: 0,
      working: false,
    };
    request.tracked = tracked;
    this.#requests.push(tracked);
    reply.header("x-request-id", request.id);
    reply.raw.on("close", () => this.#close(tracked));
  }

  /** Counts bytes as they arrive, so that a length which is only announced takes no room. */
  receive({ tracked }: FastifyRequest, bytes: number): Defect | undefined {
    if (tracked?.place === undefined) return undefined;
    tracked.bytes += bytes;
    this.#bytes += bytes;
    if (this.#bytes <= this.capacity.bytesInFlight || tracked.bytes <= ALWAYS_TAKEN_BYTES) return undefined;
    this.#bytes -= tracked.bytes;
    tracked.bytes = 0;
    return overloaded("bytesInFlight", this.capacity);
  }

  /** Moves a request that will wait on a model from the limits on requests to the limit on streams. */
  stream({ tracked }: FastifyRequest): void {
    if (tracked?.place === undefined) return;
    if (this.streams >= this.capacity.streams) throw overloaded("streams", this.capacity);
    if (tracked.bytes > ALWAYS_TAKEN_BYTES && this.#streamBytes + tracked.bytes > this.capacity.bytesInFlight)
      throw overloaded("bytesInFlight", this.capacity);
    this.#streams.set(tracked, tracked.bytes);
    this.#streamBytes += tracked.bytes;
    this.#bytes -= tracked.bytes;
    tracked.bytes = 0;
  }

  #refusal(request: FastifyRequest): Defect | undefined {
    const busy = this.requests > this.capacity.requestsInFlight;
    if (!busy && !this.#draining) return undefined;
    const { url, config } = request.routeOptions;
    if (url === "/healthz") return undefined;
    if (this.#draining) return new HttpDefect(503, "overloaded", "This server is shutting down. Try again.");
    // A busy server is still ready, and that is when its metrics matter.
    return url === "/readyz" || config.access === "metrics"
      ? undefined
      : overloaded("requestsInFlight", this.capacity);
  }

  #working<Result>(tracked: TrackedRequest | undefined, result: Result): Result {
    if (!tracked || !(result instanceof Promise)) return result;
    tracked.working = true;
    const rest = () => {
      tracked.working = false;
      if (tracked.closedAt !== undefined) this.#close(tracked);
    };
    result.then(rest, rest);
    return result;
  }

  #close(tracked: TrackedRequest): void {
    const now = performance.now();
    tracked.closedAt ??= now;
    // A handler that awaits a stream on a broken connection may never settle, and must not hold its place.
    const awaited = tracked.working && !tracked.reply.raw.headersSent;
    if ((awaited && now - tracked.closedAt < this.capacity.transferMs) || tracked.place === undefined) return;
    const last = this.#requests.pop() as TrackedRequest;
    if (last !== tracked) this.#requests[(last.place = tracked.place)] = last;
    tracked.place = undefined;
    this.#bytes -= tracked.bytes;
    this.#streamBytes -= this.#streams.get(tracked) ?? 0;
    this.#streams.delete(tracked);
    this.onEnd(tracked);
  }

  #sweep(): void {
    const now = performance.now();
    for (const tracked of this.#requests.slice()) {
      const { socket } = tracked.request.raw;
      // Node says nothing of a pipelined request whose connection has gone.
      if (socket.destroyed) this.#close(tracked);
      else if (tracked.reply.raw.writableEnded || tracked.reply.raw.writableNeedDrain) {
        // A streamed answer is written only as it is read, so each write starts the clock again.
        if (tracked.unread?.written !== socket.bytesWritten)
          tracked.unread = { written: socket.bytesWritten, since: now };
        if (now - tracked.unread.since >= this.capacity.transferMs) socket.destroy();
      }
    }
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    for (const { reply } of this.#requests)
      if (!reply.raw.headersSent) reply.raw.setHeader("connection", "close");
    const deadline = performance.now() + this.capacity.drainMs;
    while (this.#requests.length > 0 && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
  }
}

/** How often timeouts are looked for. */
export function sweepMs({ transferMs }: Capacity): number {
  return Math.min(1_000, Math.ceil(transferMs / 4));
}

function overloaded(limit: keyof Capacity, capacity: Capacity): Defect {
  const detail = `The service is at the limit ${limit}, ${figure(capacity[limit])}. Try again shortly.`;
  return new Defect("overloaded", detail, { limit });
}
