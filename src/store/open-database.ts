import type { Database } from "./sql/database.js";
import { openFile } from "./sqlite/file.js";
import { openMemory } from "./sqlite/memory.js";

export async function openDatabase(db?: string): Promise<Database> {
  return db === undefined || db === ":memory:" ? openMemory() : openFile(db);
}
