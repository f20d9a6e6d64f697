import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { Defect } from "../../core/defect.js";
import { readFormat } from "../migrations/migrate.js";
import type { Database } from "../sql/database.js";
import { Connection } from "./connection.js";
import { holdDescriptor } from "./descriptor.js";
import { gatherReads } from "./gather-reads.js";
import { limitPageCache, openHandle } from "./handle.js";
import { WriteThread } from "./write-thread.js";

/** In WAL mode a reader waits only while a log is recovered. It is on the event loop, so not for long. */
const READ_WAIT_MS = 50;

/** Reads are short and run on this thread. Writes wait for the disk, and run on another. */
export async function openFile(file: string): Promise<Database> {
  mkdirSync(dirname(file), { recursive: true });
  const { path, fd, release } = holdDescriptor(file);
  const thread = new WriteThread(path);
  let closing: Promise<void> | undefined;
  const closeThread = () => (closing ??= thread.close().finally(release));

  try {
    await assertOurs(path);
    const isNew = await thread.send({ do: "migrate" });
    await thread.send({ do: "recover" });
    const reader = new Connection(new Sqlite(path, { readonly: true, timeout: READ_WAIT_MS }));
    limitPageCache(reader.handle);
    const assertInPlace = watchFiles([path, `${path}-wal`]);
    // Writes that are sent together share one look.
    let look: NodeJS.Immediate | undefined;
    return {
      madeAt: isNew ? path : undefined,
      assertInPlace,
      run: gatherReads(reader),
      async write({ name }, input) {
        if (!closing && !look) assertInPlace();
        look ??= setImmediate(() => (look = undefined));
        return thread.send({ do: "write", name, input }) as Promise<never>;
      },
      async hold(mode, work) {
        const handle = openHandle(path);
        try {
          return await new Connection(handle).transaction(mode, work);
        } finally {
          handle.close();
        }
      },
      scrub: scrubber(thread, fd),
      close() {
        // The writer goes last, so that it folds the log into the file.
        reader.handle.close();
        return closeThread();
      },
    };
  } catch (error) {
    await closeThread().catch(() => undefined);
    throw error;
  }
}

/** SQLite goes on writing to a file that has been removed or replaced, and all of that is lost when it closes. */
function watchFiles(paths: readonly string[]): () => void {
  const inodeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = paths.map(inodeOf);
  return () => {
    if (paths.every((path, index) => inodeOf(path) === opened[index])) return;
    const detail =
      "The store's file was removed or replaced, so nothing can be written. Move it back, or restart the server.";
    throw new Defect("store-unavailable", detail);
  };
}

/** Looks through a handle that cannot write, because even choosing WAL mode would change the file. */
async function assertOurs(path: string): Promise<void> {
  // A crash while the file was being created leaves a journal, which only a writer can roll back.
  const handle = new Sqlite(path, { readonly: !existsSync(`${path}-journal`) });
  try {
    await new Connection(handle).transaction("read", (tx) => readFormat(tx, "sqlite"));
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError) || error.code !== "SQLITE_NOTADB") throw error;
    throw new Error("It is not a SQLite database, and was left untouched. Name a new file.", {
      cause: error,
    });
  } finally {
    handle.close();
  }
}

/** One pass runs at a time, and erasures that come during it share the next. */
function scrubber(thread: WriteThread, fd: number): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  async function pass(): Promise<void> {
    next = undefined;
    let from: number | undefined = 1;
    while (from !== undefined) from = (await thread.send({ do: "scrub", fd, from })) as number | undefined;
  }
  return () => {
    if (!next) {
      next = running.then(pass);
      running = next.catch(() => undefined);
    }
    return next;
  };
}
