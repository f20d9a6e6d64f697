import type { SubjectParams } from "../../../schemas/subject.js";
import type { Page, PageQuery, StoredEntry } from "../../store/store.js";
import type { Runtime } from "../runtime.js";

// Subjects are never declared, so one that the store has not met simply has no entries.

export async function listEntries(
  { store }: Runtime,
  { app, subject }: SubjectParams,
  kind: StoredEntry["kind"],
  page: PageQuery,
): Promise<Page<StoredEntry>> {
  const stored = await store.subjects.read(app, subject);
  return stored ? store.subjects.listEntries(stored.id, kind, page) : { items: [] };
}

export async function readEntry(
  { store }: Runtime,
  { app, subject }: SubjectParams,
  kind: StoredEntry["kind"],
  key: string,
): Promise<StoredEntry | undefined> {
  const stored = await store.subjects.read(app, subject);
  return stored && store.subjects.readEntry(stored.id, kind, key);
}
