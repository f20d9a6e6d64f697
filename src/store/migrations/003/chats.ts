import type { Part } from "./schema.js";

export const chats: Part = () => [];
