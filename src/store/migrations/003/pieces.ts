import type { Part } from "./schema.js";

export const pieces: Part = ({ addColumn }) => [addColumn("pieces", "origin", "text?")];
