import type { Database } from "../sql/database.js";
import type { Connection } from "./connection.js";

interface Read {
  run(): void;
  reject(error: unknown): void;
}

// Other requests get their turn between groups.
const READS_A_SNAPSHOT = 16;

/**
 * Runs the reads that are asked for in one turn of the event loop together. SQLite forgets its cached pages
 * whenever a snapshot follows a commit, so a busy server would otherwise read its indexes anew for each. The
 * snapshot is taken after all of them were asked for, so none can miss a write that came before it.
 */
export function gatherReads(reader: Connection): Database["run"] {
  const waiting: Read[] = [];

  function runWaiting(): void {
    const reads = waiting.splice(0, READS_A_SNAPSHOT);
    if (waiting.length > 0) setImmediate(runWaiting);
    try {
      reader.inSnapshot(() => reads.forEach((read) => read.run()));
    } catch (error) {
      for (const read of reads) read.reject(error);
    }
  }

  return (queries) =>
    new Promise((resolve, reject) => {
      const run = (): void => {
        try {
          resolve(reader.read(queries));
        } catch (error) {
          reject(error);
        }
      };
      if (waiting.push({ run, reject }) === 1) setImmediate(runWaiting);
    });
}
