import Sqlite from "better-sqlite3";
import { migrate } from "../migrations/migrate.js";
import type { Database } from "../sql/database.js";
import { Connection } from "./connection.js";

/** A store that lasts as long as the process. It has one connection, so reads and writes take turns. */
export async function openMemory(): Promise<Database> {
  const connection = new Connection(new Sqlite(":memory:"));
  connection.handle.pragma("secure_delete = on");
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  }

  const database: Database = {
    run: (queries) => inTurn(() => connection.read(queries)),
    write: (write, input) => database.hold("write", (tx) => write(tx, input)),
    hold: (mode, work) => inTurn(() => connection.transaction(mode, work)),
    scrub: async () => {},
    close: () => inTurn(() => void connection.handle.close()),
  };
  await database.hold("write", migrate);
  return database;
}
