import type { Part } from "./schema.js";

export const jobs: Part = ({ table, index }) => [
  table("jobs", ["session_id", "kind"], {
    session_id: "text",
    kind: "text",
    run_at: "integer",
    requests: "integer",
    attempts: "integer",
    json: "text",
    failure: "text?",
  }),
  index("jobs", "time", ["kind", "run_at"]),
];
