import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { Defect, figure } from "../../src/core/defect.js";
import type { JsonLimits } from "../../src/request/read-json.js";
import { HttpDefect } from "./problem.js";

/** The limits that only a server has. */
export interface Capacity extends Omit<JsonLimits, "nestingDepth"> {
  readonly requestsInFlight: number;
  /** Of request bodies, after decompression. */
  readonly bytesInFlight: number;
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
  transferMs: 60_000,
  drainMs: 20_000,
};

/** One request, from its headers until both its handler and its answer are done. */
export interface Flight {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  readonly startedAt: number;
  bytes: number;
  working: boolean;
  closedAt?: number;
  /** Since when the client has left unread what was `written` to its connection. */
  unread?: { readonly written: number; readonly since: number };
  defect?: string;
  error?: unknown;
  turn?: { readonly id: string; readonly app: string };
}

declare module "fastify" {
  interface FastifyRequest {
    flight: Flight | undefined;
  }
}

// The number of requests bounds bodies this small, so large ones never crowd them out.
const ALWAYS_TAKEN_BYTES = 64 * 1024;
const DRAIN_POLL_MS = 10;

/** Bounds the requests in flight, drops readers that have stalled, and lets the rest finish at shutdown. */
export class Traffic {
  readonly #flights = new Set<Flight>();
  #bytes = 0;
  #draining = false;

  constructor(
    private readonly capacity: Capacity,
    private readonly onLanded: (flight: Flight) => void,
  ) {}

  get requests(): number {
    return this.#flights.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  watch(app: FastifyInstance): void {
    app.decorateRequest("flight", undefined);
    app.addHook("onRequest", (request, reply, done) => {
      this.track(request, reply);
      done(this.#refusal(request));
    });
    // A client that hangs up leaves its work running, and that work must still count.
    app.addHook("onRoute", (route) => {
      const { handler } = route;
      route.handler = (request, reply) => this.#working(request.flight, handler.call(app, request, reply));
    });
    const sweeper = setInterval(() => this.#sweep(), sweepMs(this.capacity)).unref();
    app.addHook("preClose", async () => {
      await this.#drain();
      clearInterval(sweeper);
    });
  }

  track(request: FastifyRequest, reply: FastifyReply): void {
    const flight = { request, reply, startedAt: performance.now(), bytes: 0, working: false };
    request.flight = flight;
    this.#flights.add(flight);
    reply.header("x-request-id", request.id);
    reply.raw.on("close", () => this.#close(flight));
  }

  /** Counts bytes as they arrive, so that a length which is only announced takes no room. */
  receive(flight: Flight, bytes: number): Defect | undefined {
    if (!this.#flights.has(flight)) return undefined;
    flight.bytes += bytes;
    this.#bytes += bytes;
    if (this.#bytes <= this.capacity.bytesInFlight || flight.bytes <= ALWAYS_TAKEN_BYTES) return undefined;
    this.#bytes -= flight.bytes;
    flight.bytes = 0;
    return overloaded("bytesInFlight", this.capacity);
  }

  #refusal(request: FastifyRequest): Defect | undefined {
    const busy = this.#flights.size > this.capacity.requestsInFlight;
    if (!busy && !this.#draining) return undefined;
    const { url, config } = request.routeOptions;
    if (url === "/healthz") return undefined;
    if (this.#draining) return new HttpDefect(503, "overloaded", "This server is shutting down. Try again.");
    // A busy server is still ready, and that is when its metrics matter.
    return url === "/readyz" || config.access === "metrics"
      ? undefined
      : overloaded("requestsInFlight", this.capacity);
  }

  #working<Result>(flight: Flight | undefined, result: Result): Result {
    if (!flight || !(result instanceof Promise)) return result;
    flight.working = true;
    const rest = () => {
      flight.working = false;
      if (flight.closedAt !== undefined) this.#close(flight);
    };
    result.then(rest, rest);
    return result;
  }

  #close(flight: Flight): void {
    const now = performance.now();
    flight.closedAt ??= now;
    // A handler that awaits a stream on a broken connection may never settle, and must not hold its place.
    const awaited = flight.working && !flight.reply.raw.headersSent;
    if ((awaited && now - flight.closedAt < this.capacity.transferMs) || !this.#flights.delete(flight))
      return;
    this.#bytes -= flight.bytes;
    this.onLanded(flight);
  }

  #sweep(): void {
    const now = performance.now();
    for (const flight of this.#flights) {
      const { socket } = flight.request.raw;
      // Node says nothing of a pipelined request whose connection has gone.
      if (socket.destroyed) this.#close(flight);
      else if (flight.reply.raw.writableEnded || flight.reply.raw.writableNeedDrain) {
        // A streamed answer is written only as it is read, so each write starts the clock again.
        if (flight.unread?.written !== socket.bytesWritten)
          flight.unread = { written: socket.bytesWritten, since: now };
        if (now - flight.unread.since >= this.capacity.transferMs) socket.destroy();
      }
    }
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    for (const { reply } of this.#flights)
      if (!reply.raw.headersSent) reply.raw.setHeader("connection", "close");
    const deadline = performance.now() + this.capacity.drainMs;
    while (this.#flights.size > 0 && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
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
