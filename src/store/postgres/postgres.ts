import { sql } from "kysely";
import pg from "pg";
import { describeStore } from "../address.js";
import { migrate } from "../migrations/migrate.js";
import { rowOf, unavailable, type Database } from "../sql/database.js";
import { rawQuery } from "../sql/statement.js";
import { explain, lostRace } from "./errors.js";
import { PipelinedTransaction, type Timeouts } from "./transaction.js";

const CONNECTIONS = 16;
/** Also bounds the wait for a free connection, so that no queue grows without end. */
const CONNECT_MS = 5000;
const ATTEMPTS = 3;

const USUAL: Timeouts = { lockMs: 5000, answerMs: 15_000 };
const BULK: Timeouts = { lockMs: 30_000, answerMs: 600_000 };
const UNLIMITED: Timeouts = { lockMs: 0, answerMs: 0 };

export async function openPostgres(url: string): Promise<Database> {
  const server = { isPooled: true };
  const database = connect(url, server);
  try {
    server.isPooled = await database.hold("read", (tx) => checkServer(tx as PipelinedTransaction));
    const isNew = await database.hold("write", migrate);
    return { ...database, madeAt: isNew ? describeStore(url) : undefined };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Answers whether a pooler stands before it: that greets a client with a process id of its own making. */
async function checkServer(tx: PipelinedTransaction): Promise<boolean> {
  const settings = sql<{ encoding: string; commits: string; pid: number }>`select pg_backend_pid() as pid,
    current_setting('server_encoding') as encoding, current_setting('synchronous_commit') as commits`;
  const server = await rowOf(tx, rawQuery(settings));
  if (server?.encoding !== "UTF8") {
    throw new Error(`Its encoding is ${server?.encoding}. Create the database with ENCODING 'UTF8'.`);
  }
  if (server.commits === "off") {
    throw new Error(
      "Its synchronous_commit is off, so a crash would lose acknowledged writes. Turn it on for Mullion's role: ALTER ROLE … SET synchronous_commit = on.",
    );
  }
  return server.pid !== tx.greetedPid;
}

function connect(url: string, server: { readonly isPooled: boolean }): Database {
  const types = new pg.TypeOverrides();
  // Times and counts are bigint, and all are safe integers.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "mullion",
    pipeline: true,
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_MS,
    idleTimeoutMillis: 60_000,
    allowExitOnIdle: true,
    keepAlive: true,
    types,
  });
  // An unheard error event ends the process. The pool drops a broken connection, and its queries reject.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

  const running = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  async function attempt<T>(
    mode: "read" | "write",
    timeouts: Timeouts,
    work: (tx: PipelinedTransaction) => Promise<T>,
  ): Promise<T> {
    // A certificate file that cannot be read throws at once.
    const client = await (async () => pool.connect())().catch((error: unknown) =>
      Promise.reject(explain(error)),
    );
    try {
      const tx = new PipelinedTransaction(client, mode, timeouts, server.isPooled);
      const result = await work(tx);
      await tx.settle();
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, whatever state it is in.
      client.release(true);
      throw error;
    }
  }

  async function transact<T>(...job: Parameters<typeof attempt<T>>): Promise<T> {
    if (closing) throw unavailable("is closed");
    const result = attempt(...job);
    running.add(result);
    try {
      return await result;
    } finally {
      running.delete(result);
    }
  }

  return {
    run: (queries) => transact("read", USUAL, (tx) => tx.end(queries)),
    async write(write, input, size) {
      for (let attempts = 1; ; attempts++) {
        try {
          return await transact("write", size === "bulk" ? BULK : USUAL, (tx) => write(tx, input));
        } catch (error) {
          if (attempts === ATTEMPTS || !lostRace(error)) throw error;
        }
      }
    },
    hold: (mode, work) => transact(mode, UNLIMITED, work),
    scrub: async () => {},
    // The pool would leave those that still wait for a connection unanswered.
    close: () => (closing ??= Promise.allSettled(running).then(() => pool.end())),
  };
}
