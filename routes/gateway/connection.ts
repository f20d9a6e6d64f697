import { once } from "node:events";
import type { FastifyReply } from "fastify";
import { HttpDefect } from "../../src/request/http-defect.js";
import type { Ended, Receiver, Stop } from "../../src/runtime/gateway/index.js";
import { relayedHeaders } from "./headers.js";

const LAST_BYTES_MS = 60_000;

const shuttingDown = () => new HttpDefect(503, "overloaded", "This server is shutting down. Try again.");

/** The connection on which a client waits for an upstream's answer. */
export class Connection implements Receiver {
  readonly #stopper = new AbortController();
  readonly signal: AbortSignal = this.#stopper.signal;

  constructor(private readonly reply: FastifyReply) {
    if (reply.raw.destroyed || reply.request.socket.destroyed) this.stop("client-left");
    reply.raw.once("close", () => this.stop("client-left"));
  }

  stop(reason: Stop): void {
    this.#stopper.abort(reason);
  }

  start({ status, headers }: Parameters<Receiver["start"]>[0]): void {
    const { raw } = this.reply.headers(relayedHeaders(headers)).hijack();
    for (const [name, value] of Object.entries(this.reply.getHeaders()))
      if (value !== undefined) raw.setHeader(name, value);
    raw.writeHead(status).flushHeaders();
  }

  write(chunk: Buffer): Promise<unknown> | undefined {
    const { raw } = this.reply;
    return raw.write(chunk) ? undefined : once(raw, "drain", { signal: this.signal });
  }

  /** Ends the answer as the upstream's ended. Where that never started, it gives the refusal to send. */
  end(ending: Ended["ending"], fault: unknown): unknown {
    const { raw } = this.reply;
    if (ending === "client-left") this.reply.hijack();
    else if (!raw.headersSent) return ending === "shutdown" ? shuttingDown() : fault;
    // With a proper end, a client would take half a reply for the whole.
    else if (fault === undefined) raw.end();
    else raw.socket?.setTimeout(LAST_BYTES_MS).destroySoon();
    return undefined;
  }
}
