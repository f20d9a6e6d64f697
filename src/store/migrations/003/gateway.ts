import type { Part } from "./schema.js";

export const gateway: Part = ({ table, index }) => [
  table("model_calls", ["turn_id", "id"], {
    turn_id: "text",
    id: "text",
    step: "integer",
    awaits: "text?",
    json: "text",
  }),
  index("model_calls", "awaits", ["awaits", "id"]),
];
