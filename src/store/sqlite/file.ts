import { existsSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { readFormat } from "../migrations/migrate.js";
import type { Database } from "../sql/database.js";
import type { WriteOutput } from "../sql/writes.js";
import { Connection } from "./connection.js";
import { openHandle } from "./handle.js";
import { Writer } from "./writer.js";

/** In WAL mode a reader waits only while a log is recovered. It is on the event loop, so not for long. */
const READ_WAIT_MS = 50;

/** Reads are short and run on this thread. Writes wait for the disk, and run on another. */
export async function openFile(file: string): Promise<Database> {
  const path = resolve(file);
  if (existsSync(path)) await assertOurs(path);
  else mkdirSync(dirname(path), { recursive: true });

  const writer = new Writer(path);
  try {
    await writer.send({ name: "migrate", input: null });
    const reader = new Connection(new Sqlite(path, { readonly: true, timeout: READ_WAIT_MS }));
    return {
      run: async (queries) => reader.read(queries),
      write: (name, input) => writer.send({ name, input }) as Promise<WriteOutput<typeof name>>,
      async hold(mode, work) {
        const handle = openHandle(path);
        try {
          return await new Connection(handle).transaction(mode, work);
        } finally {
          handle.close();
        }
      },
      scrub: async () => void (await writer.send({ name: "scrub" })),
      close() {
        // The writer goes last, so that it folds the log into the file.
        reader.handle.close();
        return writer.close();
      },
    };
  } catch (error) {
    await writer.close().catch(() => undefined);
    throw error;
  }
}

/** Looks through a handle that cannot write, because even choosing WAL mode would change the file. */
async function assertOurs(path: string): Promise<void> {
  const handle = new Sqlite(path, { readonly: true });
  try {
    await readFormat(new Connection(handle), "sqlite");
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError) || error.code !== "SQLITE_NOTADB") throw error;
    throw new Error("It is not a SQLite database, and was left untouched. Name a new file.", {
      cause: error,
    });
  } finally {
    handle.close();
  }
}
