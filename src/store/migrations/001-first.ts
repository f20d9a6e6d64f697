import { sql, type Compilable, type CreateTableBuilder } from "kysely";
import type { DialectName } from "../sql/database.js";
import type { Builder } from "../sql/statement.js";

type Column = "text" | "text?" | "integer" | "integer?";

/** Released migrations never change, so this one shares no code with later ones. */
export function first(db: Builder, dialect: DialectName): Compilable[] {
  // Both databases then compare text by its bytes, whatever the server's locale.
  const types =
    dialect === "sqlite"
      ? { text: sql`text`, integer: sql`integer` }
      : { text: sql`text collate "C"`, integer: sql`bigint` };

  function table(name: string, key: string[], columns: Record<string, Column>, allKey = false) {
    let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
    for (const [column, type] of Object.entries(columns)) {
      builder = builder.addColumn(
        column,
        type.startsWith("text") ? types.text : types.integer,
        (definition) => (type.endsWith("?") ? definition : definition.notNull()),
      );
    }
    builder = builder.addPrimaryKeyConstraint(`${name}_key`, key);
    return dialect === "sqlite"
      ? builder.modifyEnd(allKey ? sql`strict, without rowid` : sql`strict`)
      : builder;
  }

  const index = (on: string, by: string, columns: string[]) =>
    db.schema.createIndex(`${on}_by_${by}`).on(on).columns(columns);
  const sparseIndex = (on: string, by: string, rest: string[] = []) =>
    index(on, by, [by, ...rest]).where(sql.ref(by), "is not", null);

  return [
    table("apps", ["app"], { app: "text", name: "text" }),
    table("versions", ["app", "version"], {
      app: "text",
      version: "text",
      code: "text?",
      created_at: "integer",
      json: "text",
    }),
    index("versions", "time", ["app", "created_at", "version"]),
    table("labels", ["app", "label"], {
      app: "text",
      label: "text",
      name: "text",
      version: "text",
      updated_at: "integer",
    }),

    table("sessions", ["id"], {
      id: "text",
      app: "text",
      session: "text",
      subject: "text?",
      length: "integer",
      tokens: "integer",
      summary_revision: "integer",
      epoch: "integer",
      active_at: "integer",
      name: "text",
      subject_name: "text?",
    }),
    index("sessions", "name", ["app", "session"]).unique(),
    index("sessions", "time", ["active_at"]),
    index("sessions", "staging", ["epoch"]).where(sql.ref("epoch"), "<", sql.lit(0)),
    sparseIndex("sessions", "subject", ["app", "session"]),
    table("messages", ["session_id", "seq"], {
      session_id: "text",
      seq: "integer",
      tokens: "integer",
      content_tokens: "integer",
      tokens_through: "integer",
      json: "text",
    }),
    index("messages", "tokens", ["session_id", "tokens_through", "seq"]),
    table("summaries", ["session_id", "revision"], {
      session_id: "text",
      revision: "integer",
      ended_at: "integer?",
      json: "text",
    }),
    sparseIndex("summaries", "ended_at"),

    table("subjects", ["id"], { id: "text", app: "text", subject: "text", revision: "integer" }),
    index("subjects", "name", ["app", "subject"]).unique(),
    table("entries", ["subject_id", "revision"], {
      subject_id: "text",
      revision: "integer",
      kind: "text",
      entry: "text",
      updated_at: "integer",
      ended_revision: "integer?",
      ended_at: "integer?",
      name: "text",
      json: "text",
    }),
    index("entries", "end", ["subject_id", "ended_revision", "kind", "entry"]),
    sparseIndex("entries", "ended_at"),

    table("turns", ["id"], {
      id: "text",
      app: "text",
      agent: "text?",
      session: "text?",
      subject: "text?",
      session_id: "text?",
      summary_revision: "integer?",
      created_at: "integer",
      opened_at: "integer",
      details: "text",
      refs: "text",
      record: "text",
    }),
    index("turns", "time", ["created_at", "id"]),
    index("turns", "app", ["app", "created_at", "id"]),
    sparseIndex("turns", "agent", ["app", "created_at", "id"]),
    sparseIndex("turns", "session", ["app", "created_at", "id"]),
    sparseIndex("turns", "subject", ["app", "created_at", "id"]),
    table("steps", ["turn_id", "step"], {
      turn_id: "text",
      step: "integer",
      created_at: "integer",
      refs: "text",
      record: "text",
    }),
    table("finishes", ["turn_id"], {
      turn_id: "text",
      finished_at: "integer",
      last_seq: "integer?",
      json: "text",
    }),
    table(
      "tags",
      ["turn_id", "tag"],
      { turn_id: "text", tag: "text", app: "text", created_at: "integer" },
      true,
    ),
    index("tags", "tag", ["tag", "app", "created_at", "turn_id"]),
    table("pieces", ["shelf", "ref"], { shelf: "text", ref: "text", children: "text?", json: "text?" }),

    table("claims", ["app", "key"], {
      app: "text",
      key: "text",
      body_hash: "text",
      result_id: "text",
      expires_at: "integer",
    }),
    index("claims", "time", ["expires_at"]),
    table("calibrations", ["app", "model"], { app: "text", model: "text", name: "text", json: "text" }),
    table("keys", ["id"], {
      id: "text",
      hash: "text",
      app_name: "text",
      role: "text",
      name: "text?",
      created_at: "integer",
      revoked_at: "integer?",
    }),
    index("keys", "hash", ["hash"]).unique(),
  ];
}
