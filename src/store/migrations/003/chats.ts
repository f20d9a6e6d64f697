import { sql } from "kysely";
import { rowsOf, type Transaction } from "../../sql/database.js";
import { statement } from "../../sql/statement.js";
import type { Part } from "./schema.js";

export const chats: Part = ({ table, index, addColumn }) => [
  addColumn("messages", "created_at", "integer?"),
  addColumn("messages", "turn_id", "text?"),
  addColumn("sessions", "edits", "integer"),
  addColumn("sessions", "title", "text?"),
  addColumn("sessions", "first_words", "text?"),
  addColumn("finishes", "edits", "integer"),
  addColumn("turns", "aside", "integer"),
  addColumn("subjects", "name", "text?"),
  index("sessions", "activity", ["app", "active_at", "id"]),
  index("sessions", "owner", ["app", "subject", "active_at", "id"]).where(sql.ref("subject"), "is not", null),
  index("turns", "shelf", ["session_id", "created_at", "id"]).where(
    sql<boolean>`session is null and session_id is not null`,
  ),
  table("replaced_messages", ["session_id", "edit", "seq"], {
    session_id: "text",
    edit: "integer",
    seq: "integer",
    replaced_at: "integer",
    tokens: "integer",
    content_tokens: "integer",
    created_at: "integer?",
    turn_id: "text?",
    json: "text",
  }),
  index("replaced_messages", "seq", ["session_id", "seq", "edit"]),
  fillFirstWords,
];

// Formats 1 and 2 wrote a message's role first, and its content second.
const USER_TEXT = /^\{"role":"user","content":"((?:[^"\\]|\\[^u]|\\u.{4})*)/su;

const selectStarts = statement<{ after: string }>()((db, p) => {
  const start = db
    .selectFrom("messages")
    .select(sql<string>`substr(json, 1, 600)`.as("start"))
    .where(sql<boolean>`session_id = sessions.id and seq <= 8 and substr(json, 1, 14) = '{"role":"user"'`)
    .orderBy("seq")
    .limit(sql.lit(1));
  return db
    .selectFrom("sessions")
    .select(["id", start.as("start")])
    .where("id", ">", p.after)
    .orderBy("id")
    .limit(sql.lit(1000));
});

const setFirstWords = statement<{ id: string; words: string }>()((db, p) =>
  db.updateTable("sessions").set({ first_words: p.words }).where("id", "=", p.id),
);

async function fillFirstWords(tx: Transaction): Promise<void> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const sessions: readonly { id: string; start: string | null }[] = await rowsOf(
      tx,
      selectStarts({ after }),
    );
    await tx.run(
      sessions.map(({ id, start }) => {
        const escaped = USER_TEXT.exec(start ?? "")?.[1];
        return escaped ? setFirstWords({ id, words: JSON.parse(`"${escaped}"`) as string }) : undefined;
      }),
    );
    after = sessions.at(-1)?.id;
  }
}
