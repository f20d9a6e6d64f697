import { createHash } from "node:crypto";
import { sql } from "kysely";
import type pg from "pg";
import { letOthersRun } from "../../base/pace.js";
import { builderFor } from "../sql/builder.js";
import { NO_RESULT, type Batch, type Result, type Results, type Transaction } from "../sql/database.js";
import { compile, statement, toRow, type Compiled, type Query, type Statement } from "../sql/statement.js";
import { explain } from "./errors.js";

/** How long a transaction waits. 0 is for ever. */
export interface Timeouts {
  readonly lockMs: number;
  /** For the answers to one batch, and between batches. */
  readonly answerMs: number;
}

const builder = builderFor("postgres");
const prepared = new WeakMap<Statement, Compiled & { readonly name?: string }>();

function toConfig({ statement: declared, values }: Query, isPooled: boolean): pg.QueryArrayConfig {
  let compiled = prepared.get(declared);
  if (!compiled) {
    compiled = compile(builder, declared);
    if (declared.reused) {
      compiled = { ...compiled, name: createHash("sha256").update(compiled.sql).digest("hex").slice(0, 24) };
      prepared.set(declared, compiled);
    }
  }
  return {
    name: isPooled ? undefined : compiled.name,
    text: compiled.sql,
    values: compiled.bind(values),
    rowMode: "array",
  };
}

const advisoryLock = (take: string) =>
  statement<{ name: string }>()((db, p) =>
    db.selectNoFrom(sql`${sql.raw(take)}(hashtextextended(${p.name}, 0))`.as("held")),
  );

const LOCKS = {
  shared: advisoryLock("pg_advisory_xact_lock_shared"),
  exclusive: advisoryLock("pg_advisory_xact_lock"),
};

/** A transaction on a pipelined connection: its begin, locks and commit travel with its queries. */
export class PipelinedTransaction implements Transaction {
  readonly dialect = "postgres";
  #ahead: pg.QueryArrayConfig[];
  #open = false;

  constructor(
    private readonly client: pg.PoolClient,
    mode: "read" | "write",
    private readonly timeouts: Timeouts,
    /** A pooler may give each transaction another connection, which lacks the statements prepared on the last. */
    private readonly isPooled = false,
  ) {
    // Set for each transaction, so that they hold behind a pooler. Every query here has an index in its
    // order, and a plan made while a table was small must not read or sort all of it once it has grown.
    const text = `begin isolation level ${mode === "read" ? "repeatable read read only" : "read committed"};
      set local lock_timeout = ${timeouts.lockMs};
      set local statement_timeout = ${timeouts.answerMs};
      set local idle_in_transaction_session_timeout = ${timeouts.answerMs};
      set local enable_seqscan = off; set local enable_sort = off; set local jit = off`;
    this.#ahead = [{ text, rowMode: "array" }];
  }

  /** The process id with which the connection was opened. */
  get greetedPid(): number | undefined {
    return (this.client as { processID?: number }).processID;
  }

  lock(mode: "shared" | "exclusive", ...name: readonly string[]): void {
    this.#ahead.push(toConfig(LOCKS[mode]({ name: JSON.stringify(["mullion", ...name]) }), this.isPooled));
  }

  deflate(): void {}

  // Other writes have connections of their own, so a long one stays one transaction.
  ifCutOff(): void {}

  // They do share this thread, on which each part is built and bound.
  pause(): Promise<void> {
    return letOthersRun();
  }

  run<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>> {
    return this.#send(queries, false);
  }

  end<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>> {
    return this.#send(queries, true);
  }

  /** Commits, unless `end` has. */
  async settle(): Promise<void> {
    if (this.#open) await this.end([]);
  }

  async #send<Queries extends Batch>(queries: Queries, commit: boolean): Promise<Results<Queries>> {
    // All are bound before any is sent, so that a fault here cannot send half a batch.
    const configs = queries.map((query) => query && toConfig(query, this.isPooled));
    const ahead = this.#ahead.splice(0);
    this.#open = !commit;

    const { stream } = this.client.connection;
    const { answerMs } = this.timeouts;
    // A network that drops packets gives no error of its own.
    const deadline = answerMs
      ? setTimeout(() => stream.destroy(new Error("No answer in time.")), answerMs)
      : undefined;
    try {
      stream.cork();
      const answers = [...ahead, ...configs].map((config) => config && this.client.query(config));
      if (commit) answers.push(this.client.query({ text: "commit", rowMode: "array" }));
      stream.uncork();
      const results = await Promise.all(answers);
      return results.slice(ahead.length, ahead.length + configs.length).map(toResult) as Results<Queries>;
    } catch (error) {
      throw explain(error);
    } finally {
      clearTimeout(deadline);
    }
  }
}

function toResult(result: pg.QueryArrayResult | undefined): Result {
  if (!result) return NO_RESULT;
  const columns = result.fields.map(({ name }) => name);
  return {
    rows: result.rows.map((cells) => toRow(columns, cells)),
    changed: result.command === "SELECT" ? 0 : (result.rowCount ?? 0),
  };
}
