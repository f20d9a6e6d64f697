import type { Part } from "./schema.js";

export const gateway: Part = () => [];
