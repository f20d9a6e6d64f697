import type { Part } from "./schema.js";

export const search: Part = () => [];
