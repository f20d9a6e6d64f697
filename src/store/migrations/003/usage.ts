import { sql } from "kysely";
import type { Part } from "./schema.js";

const SUMS = `turns cut_turns calls unpriced_calls input cached written output reasoning cost
  tools system history context turn prompt skills state memory recall documents summary ratings rated`;
const SMALL = { smallRows: true };

export const usage: Part = ({ db, table }) => [
  table("untallied", ["turn_id"], { turn_id: "text", changes: "integer" }, SMALL),
  table("tallies", ["turn_id"], { turn_id: "text", revision: "integer", json: "text" }),
  table("brief_words", ["turn_id"], { turn_id: "text", words: "text" }),
  table("calls", ["turn_id", "id"], { turn_id: "text", id: "text", json: "text" }),
  table("feedback", ["turn_id", "entry"], {
    turn_id: "text",
    entry: "text",
    name: "text",
    value: "real",
    comment: "text?",
    created_at: "integer",
  }),
  table(
    "usage_totals",
    ["app", "span", "start", "cell"],
    {
      app: "text",
      span: "integer",
      start: "integer",
      cell: "text",
      agent: "text?",
      model: "text?",
      version: "text",
      feedback: "text?",
      ...Object.fromEntries(SUMS.split(/\s+/).map((column) => [column, "real" as const])),
    },
    SMALL,
  ),
  db
    .insertInto("untallied")
    .columns(["turn_id", "changes"])
    .expression(db.selectFrom("turns").select(["id", sql.lit(1).as("changes")])),
];
