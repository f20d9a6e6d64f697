import { sql } from "kysely";
import type { Part } from "./schema.js";

export const search: Part = ({ db, table, index, addColumn }) => [
  table(
    "search_scopes",
    ["scope"],
    { scope: "text", app: "text", subject: "text?", epoch: "text", revision: "integer", embedded: "integer" },
    { smallRows: true },
  ),
  index("search_scopes", "subject", ["app", "subject"]),
  table("search_blocks", ["session_id", "edits", "first_seq"], {
    session_id: "text",
    edits: "integer",
    first_seq: "integer",
    scope: "text?",
    revision: "integer?",
    from_seq: "integer?",
    stored_at: "integer",
    json: "text",
  }),
  index("search_blocks", "scope", ["scope", "revision"]),
  index("search_scopes", "model", ["app", "embedded"]),
  addColumn("subjects", "embedded", "integer"),
  index("subjects", "model", ["app", "embedded"]),
  table("vectors", ["shelf", "position"], {
    shelf: "text",
    position: "integer",
    key: "integer",
    dimensions: "integer",
    session_id: "text?",
    subject_id: "text?",
    bytes: "bytes",
  }),
  index("vectors", "session", ["session_id"]),
  index("vectors", "subject", ["subject_id"]),
  table("vector_leases", ["shelf"], { shelf: "text", until: "integer" }),
  table("vector_models", ["app", "model"], { app: "text", model: "integer", dimensions: "integer" }),
  // The messages that are there are indexed in the background, so the start does not wait for them.
  db
    .insertInto("jobs")
    .columns(["session_id", "kind", "run_at", "requests", "attempts", "json"])
    .expression(
      db
        .selectFrom("sessions")
        .select([
          "id",
          sql.lit("index").as("kind"),
          sql.lit(0).as("at"),
          sql.lit(1).as("once"),
          sql.lit(0).as("tries"),
        ])
        .select(sql`'{"length":' || length || ',"storedAt":' || active_at || '}'`.as("json"))
        .where(sql<boolean>`length > 0 and epoch >= 0`),
    ),
];
