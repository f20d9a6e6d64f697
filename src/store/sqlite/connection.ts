import Sqlite from "better-sqlite3";
import { builderFor } from "../sql/builder.js";
import {
  NO_RESULT,
  unavailable,
  type Batch,
  type Result,
  type Results,
  type Transaction,
} from "../sql/database.js";
import { compile, toRow, type Query, type Statement } from "../sql/statement.js";
import { deflate, inflate } from "./deflate.js";

type Execute = (values: object, deflates: boolean) => Result;

const builder = builderFor("sqlite");

/** One handle on a SQLite database, with its prepared statements. All of it runs on the calling thread. */
export class Connection implements Transaction {
  readonly dialect = "sqlite";
  readonly #prepared = new WeakMap<Statement, Execute>();
  readonly #beginRead: Sqlite.Statement;
  readonly #beginWrite: Sqlite.Statement;
  readonly #commit: Sqlite.Statement;
  readonly #rollback: Sqlite.Statement;

  constructor(readonly handle: Sqlite.Database) {
    this.#beginRead = handle.prepare("begin");
    this.#beginWrite = handle.prepare("begin immediate");
    this.#commit = handle.prepare("commit");
    this.#rollback = handle.prepare("rollback");
  }

  // A transaction has the whole database to itself. It is a `PausingWrite` that spans several.
  lock(): void {}

  ifCutOff(): void {}

  deflate(): void {}

  async pause(): Promise<void> {}

  async run<const Queries extends Batch>(queries: Queries, deflates = false): Promise<Results<Queries>> {
    return this.#runAll(queries, deflates);
  }

  end<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>> {
    return this.run(queries);
  }

  /** Reads from one snapshot. */
  read<const Queries extends Batch>(queries: Queries): Results<Queries> {
    return this.inSnapshot(() => this.#runAll(queries));
  }

  /** All the reads that `work` makes see the same snapshot. */
  inSnapshot<T>(work: () => T): T {
    try {
      this.#assertOpen();
      if (this.handle.inTransaction) return work();
      this.#beginRead.run();
      try {
        return work();
      } finally {
        this.#rollBack();
      }
    } catch (error) {
      throw explain(error);
    }
  }

  async transaction<T>(mode: "read" | "write", work: (tx: Transaction) => Promise<T>): Promise<T> {
    try {
      this.#assertOpen();
      (mode === "read" ? this.#beginRead : this.#beginWrite).run();
      const result = await work(this);
      this.#commit.run();
      return result;
    } catch (error) {
      this.#rollBack();
      throw explain(error);
    }
  }

  #assertOpen(): void {
    if (!this.handle.open) throw unavailable("is closed");
  }

  #rollBack(): void {
    // After a full disk or an I/O error, SQLite may have rolled back by itself.
    if (this.handle.inTransaction) this.#rollback.run();
  }

  #runAll<Queries extends Batch>(queries: Queries, deflates = false): Results<Queries> {
    const results = queries.map((query) =>
      query ? this.#prepare(query)(query.values, deflates) : NO_RESULT,
    );
    return results as unknown as Results<Queries>;
  }

  #prepare({ statement }: Query): Execute {
    let execute = this.#prepared.get(statement);
    if (execute) return execute;
    const { sql, bind } = compile(builder, statement);
    const prepared = this.handle.prepare<unknown[], unknown[]>(sql);
    if (prepared.reader) {
      const columns = prepared
        .raw()
        .columns()
        .map(({ name }) => name);
      const texts = columns.flatMap((name, index) => (name === "json" || name === "record" ? [index] : []));
      const inflated = (cells: unknown[]): unknown[] => {
        for (const index of texts)
          if (cells[index] instanceof Uint8Array) cells[index] = inflate(cells[index]);
        return cells;
      };
      execute = (values) => ({
        rows: prepared.all(bind(values)).map((cells) => toRow(columns, inflated(cells))),
        changed: 0,
      });
    } else {
      execute = (values, deflates) => ({
        rows: NO_RESULT.rows,
        changed: prepared.run(bind(values, deflates ? deflate : undefined)).changes,
      });
    }
    if (statement.reused) this.#prepared.set(statement, execute);
    return execute;
  }
}

const OUTAGES: readonly (readonly [RegExp, string])[] = [
  [/^SQLITE_(BUSY|LOCKED|PROTOCOL)/, "is locked by another process"],
  [/^SQLITE_FULL/, "is out of disk space"],
  [/^SQLITE_(IOERR|CANTOPEN|READONLY|NOMEM)/, "cannot use its file: the disk may be full or read-only"],
];

export function isLocked(error: unknown): boolean {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Sqlite.SqliteError && cause.code.startsWith("SQLITE_BUSY");
}

/** An outage becomes its defect. Any other error is a fault in the code, and stays as it is. */
export function explain(error: unknown): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  const outage = OUTAGES.find(([codes]) => codes.test(error.code));
  return outage ? unavailable(outage[1], error) : error;
}
