import { once } from "node:events";
import { connect, type Socket } from "node:net";

export interface Call {
  readonly method: "GET" | "POST";
  readonly path: string;
  /** In parts, so that a large one is encoded once and sent many times. */
  readonly body?: readonly (string | Buffer)[];
  /** Any other status ends the run. */
  readonly status: number;
}

export interface Reply {
  readonly bytes: number;
  /** The first few hundred bytes of the body. The rest is counted and thrown away. */
  readonly start: string;
}

interface Pending {
  readonly call: Call;
  readonly resolve: (reply: Reply) => void;
  readonly reject: (error: Error) => void;
  head: string;
  reply?: Reply;
  bytesLeft: number;
}

const PEEK_BYTES = 768;
const PATIENCE_MS = 120_000;

// Each read is dealt with before the next, so all connections can share one buffer.
const readBuffer = Buffer.allocUnsafe(1024 * 1024);

/** One keep-alive connection to loopback. It shares cores with the server, so it does as little as it can. */
export class Connection {
  private readonly socket: Socket;
  private pending?: Pending;

  private constructor(port: number) {
    const onread = { buffer: readBuffer, callback: (length: number) => (this.receive(length), true) };
    this.socket = connect({ host: "127.0.0.1", port, noDelay: true, timeout: PATIENCE_MS, onread })
      .on("error", (error) => this.pending?.reject(error))
      .on("close", () => this.pending?.reject(new Error("The server closed the connection.")))
      .on("timeout", () => this.socket.destroy(new Error("The server stopped answering.")));
  }

  static async open(port: number): Promise<Connection> {
    const connection = new Connection(port);
    await once(connection.socket, "connect");
    return connection;
  }

  send(call: Call): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.socket.destroyed) return reject(new Error("The server closed the connection."));
      this.pending = { call, resolve, reject, head: "", bytesLeft: 0 };
      const { method, path, body = [] } = call;
      const length = body.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
      const about = length > 0 ? `content-type: application/json\r\ncontent-length: ${length}\r\n` : "";
      this.socket.cork();
      this.socket.write(`${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\n${about}\r\n`);
      for (const part of body) this.socket.write(part);
      this.socket.uncork();
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(length: number): void {
    const pending = this.pending;
    if (!pending) return;
    pending.bytesLeft -= length;
    try {
      pending.reply ??= readHead(pending, length);
    } catch (error) {
      this.socket.destroy(error as Error);
    }
    if (!pending.reply || pending.bytesLeft > 0) return;
    this.pending = undefined;
    pending.resolve(pending.reply);
  }
}

function readHead(pending: Pending, length: number): Reply | undefined {
  pending.head += readBuffer.toString("latin1", 0, Math.min(length, PEEK_BYTES));
  const { head, call } = pending;
  const bodyAt = head.indexOf("\r\n\r\n") + 4;
  if (bodyAt < 4 && length <= PEEK_BYTES) return undefined;

  const bytes = Number(/\r\ncontent-length: (\d+)/i.exec(head)?.[1]);
  if (bodyAt < 4 || Number.isNaN(bytes) || Number(head.slice(9, 12)) !== call.status) {
    throw new Error(`${call.method} ${call.path} should answer ${call.status} with a length, not:\n${head}`);
  }
  pending.bytesLeft += bodyAt + bytes;
  return { bytes, start: head.slice(bodyAt) };
}
