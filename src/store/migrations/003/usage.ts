import type { Part } from "./schema.js";

export const usage: Part = () => [];
