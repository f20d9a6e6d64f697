import type { Connection } from "../../sqlite/connection.js";
import type { Part } from "./schema.js";

const COLUMNS = {
  turns: "record",
  steps: "record",
  pieces: "json",
  messages: "json",
  replaced_messages: "json",
  search_blocks: "json",
};

/**
 * Lets some columns of a SQLite file hold blobs as well as text. No row changes, so their tables need not be
 * rewritten: this is the simpler procedure at the end of https://www.sqlite.org/lang_altertable.html#otheralter.
 */
export const deflated: Part = () => [
  async (tx) => {
    if (tx.dialect !== "sqlite") return;
    const { handle } = tx as Connection;
    const version = handle.pragma("schema_version", { simple: true }) as number;
    handle.unsafeMode(true).pragma("writable_schema = on");
    try {
      const widen = handle.prepare("update sqlite_schema set sql = replace(sql, ?, ?) where name = ?");
      for (const [table, column] of Object.entries(COLUMNS))
        widen.run(`"${column}" text`, `"${column}" any`, table);
      handle.pragma(`schema_version = ${version + 1}`);
    } finally {
      handle.pragma("writable_schema = reset");
      handle.unsafeMode(false);
    }
  },
];
