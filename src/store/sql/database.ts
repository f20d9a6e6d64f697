import { Defect } from "../../core/defect.js";
import { query, type Build, type Query } from "./statement.js";
import type { Recovery } from "./tables.js";

export type DialectName = "sqlite" | "postgres";

export interface Result<Row = unknown> {
  readonly rows: readonly Row[];
  /** How many rows it inserted, updated or deleted. */
  readonly changed: number;
}

/** A query that is left out has no rows. */
export type Batch = readonly (Query | undefined)[];

export type Results<Queries extends Batch> = {
  readonly [K in keyof Queries]: Result<NonNullable<Queries[K]> extends Query<infer Row> ? Row : never>;
};

export const NO_RESULT: Result<never> = { rows: [], changed: 0 };

export interface Reader {
  /** Runs the queries in order, in one round trip. Outside a transaction they see one snapshot. */
  run<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>>;
}

/**
 * A write sees all that was committed before each of its queries, so it first locks the names that it depends
 * on. Locks are taken before any change, and in one order, which rules out deadlock: subject, session, turn,
 * claim.
 */
export interface Transaction extends Reader {
  readonly dialect: DialectName;
  /** Holds from the next query to the end. */
  lock(mode: "shared" | "exclusive", ...name: readonly string[]): void;
  /** Has a SQLite file deflate the long texts that this write adds. One that adds many at once is quicker without. */
  deflate(): void;
  /** Lets this write pause, and says how to put the store right should it never go on. */
  ifCutOff(recovery: Recovery): void;
  /**
   * A SQLite file has one writer, so a write that has run for a while commits here, lets others through, and
   * goes on with its locks still held. Readers may see the store as it stands at any pause.
   */
  pause(): Promise<void>;
  /** Runs the last queries, in the same round trip as the commit. */
  end<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>>;
}

/**
 * Takes and gives plain data, since it may run on another thread, which finds it in `writes.ts`. One that answers
 * with a refusal has changed nothing.
 */
export type Write<Input, Output> = (tx: Transaction, input: Input) => Promise<Output>;

/** What a dialect provides. */
export interface Database extends Reader {
  readonly madeAt?: string;
  /** Throws where what is written would not be found again. */
  assertInPlace?(): void;
  /** Resolves once the write is durable. It may be run more than once, but commits at most once. */
  write<Input, Output>(write: Write<Input, Output>, input: NoInfer<Input>, size?: "bulk"): Promise<Output>;
  /** One transaction with no time limit, on the calling thread: for commands, never for the service. */
  hold<T>(mode: "read" | "write", work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** Removes what deleted rows have left in the files, where the dialect can. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export async function rowsOf<Row>(reader: Reader, read: Query<Row> | Build<Row>): Promise<readonly Row[]> {
  const [result] = await reader.run([(typeof read === "function" ? query(read) : read) as Query]);
  return result.rows as readonly Row[];
}

export async function rowOf<Row>(reader: Reader, read: Query<Row> | Build<Row>): Promise<Row | undefined> {
  return (await rowsOf(reader, read))[0];
}

export function unavailable(reason: string, cause?: unknown): Defect {
  const detail = `The store ${reason}. Try again shortly, with an Idempotency-Key so that a write is not repeated.`;
  return new Defect("store-unavailable", detail, {}, { cause });
}
