import type { EntryChange, StoredEntry, SubjectStore } from "../contract/subjects.js";
import { insert, put, update } from "./by-columns.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { listSubjects } from "./list-subjects.js";
import { mapPage, pageByName } from "./pages.js";
import { eraseSubject } from "./removal.js";
import { statement, type Builder } from "./statement.js";
import type { EntryRow } from "./tables.js";
import { nameKey } from "./text.js";

export const ENTRY_FIELDS = [
  "entries.kind",
  "entries.name as key",
  "entries.json",
  "entries.revision",
  "entries.updated_at as updatedAt",
] as const;

const selectSubject = statement<{ app: string; subject: string }>()((db, p) =>
  db
    .selectFrom("subjects")
    .select(["id", "revision"])
    .where("app", "=", p.app)
    .where("subject", "=", p.subject),
);

const selectEntriesAt = statement<{ subjectId: string; revision: number }>()((db, p) => {
  const begun = db
    .selectFrom("entries")
    .select(ENTRY_FIELDS)
    .where("subject_id", "=", p.subjectId)
    .where((eb) => eb(eb("revision", "+", eb.lit(0)), "<=", p.revision));
  // Two index ranges, so that values which ended long ago are not visited.
  return begun.where("ended_revision", "is", null).unionAll(begun.where("ended_revision", ">", p.revision));
});

export function sortEntries(entries: readonly StoredEntry[]): StoredEntry[] {
  return entries.toSorted((a, b) =>
    a.kind === b.kind ? (a.key < b.key ? -1 : 1) : a.kind < b.kind ? -1 : 1,
  );
}

export function subjectStore(database: Database): SubjectStore {
  return {
    read: (app, subject) => rowOf(database, selectSubject({ app: nameKey(app), subject: nameKey(subject) })),
    list: (app, page) => listSubjects(database, app, page),
    change: (change) => database.write(changeEntry, change),
    readEntries: async (subjectId, revision) =>
      sortEntries(await rowsOf(database, selectEntriesAt({ subjectId, revision }))),

    readEntry: (subjectId, kind, key) =>
      rowOf(database, selectCurrent({ subjectId, kind, entry: nameKey(key) })),

    async listEntries(subjectId, kind, page) {
      const entries = await pageByName(database, page, "entry", (db) =>
        currentEntries(db, { subjectId, kind })
          .select([...ENTRY_FIELDS, "entry"])
          // With the index's null column, or PostgreSQL would sort them all.
          .orderBy("ended_revision")
          .orderBy("entries.kind"),
      );
      return mapPage(entries, ({ entry: _, ...entry }) => entry);
    },

    async listSessions(app, subject, page) {
      const sessions = await pageByName(database, page, "session", (db) =>
        db
          .selectFrom("sessions")
          .select(["session", "name"])
          .where("subject", "=", nameKey(subject))
          .where("epoch", ">=", 0)
          .where("app", "=", nameKey(app)),
      );
      return mapPage(sessions, ({ name }) => name);
    },

    async erase(app, subject) {
      await database.write(eraseSubject, { app, subject }, "bulk");
      // Also where nothing was found: an earlier call may have failed between these two lines.
      await database.scrub();
    },
  };
}

function currentEntries(db: Builder, p: { subjectId: string; kind: EntryRow["kind"] }) {
  return db
    .selectFrom("entries")
    .where("subject_id", "=", p.subjectId)
    .where("ended_revision", "is", null)
    .where("kind", "=", p.kind);
}

const selectCurrent = statement<{ subjectId: string; kind: EntryRow["kind"]; entry: string }>()((db, p) =>
  currentEntries(db, p).select(ENTRY_FIELDS).where("entry", "=", p.entry),
);

const countCurrent = statement<{ subjectId: string; kind: EntryRow["kind"] }>()((db, p) =>
  currentEntries(db, p).select((eb) => eb.fn.countAll<number>().as("count")),
);

export async function changeEntry(tx: Transaction, change: EntryChange): ReturnType<SubjectStore["change"]> {
  const { kind, json, most, now } = change;
  const names = { app: nameKey(change.app), subject: nameKey(change.subject) };
  tx.lock("exclusive", "subject", names.app, names.subject);
  const [claimed, found] = await tx.run([lockClaim(tx, change.claim, now), selectSubject(names)]);
  if (claimed.rows.length > 0) return "claimed";

  const subjectId = found.rows[0]?.id ?? change.newId;
  const entry = nameKey(change.key);
  const current = await rowOf(tx, selectCurrent({ subjectId, kind, entry }));
  if (!current && (json === undefined || change.mustExist)) return "missing";
  if (!current && most !== undefined) {
    const held = await rowOf(tx, countCurrent({ subjectId, kind }));
    if ((held?.count ?? 0) >= most) return "full";
  }

  const revision = (found.rows[0]?.revision ?? 0) + 1;
  const row = { subject_id: subjectId, revision, kind, entry, updated_at: now, name: change.key, json };
  const ended = { ended_revision: revision, ended_at: now };
  await tx.end([
    put(
      "subjects",
      { ...names, id: subjectId, revision, name: change.subject, embedded: 0 },
      { replace: ["revision", "name", "embedded"] },
    ),
    current && update("entries", { subject_id: subjectId, revision: current.revision }, ended),
    ...insert("entries", json === undefined ? [] : [row]),
    putClaim(change.claim),
  ]);
  return "written";
}
