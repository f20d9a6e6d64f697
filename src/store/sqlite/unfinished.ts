/**
 * A write that pauses is noted in the store, in the commit of its first part, and the note goes in the commit of
 * its last. The note holds the write's locks against all other writers, in any process, and says how to recover
 * if the write is cut off.
 */
import { rowsOf, type Reader } from "../sql/database.js";
import type { Recovery } from "../sql/recovery.js";
import { statement } from "../sql/statement.js";
import type { Tables } from "../sql/tables.js";

export type Lock = readonly [mode: "shared" | "exclusive", name: readonly string[]];

export interface Note {
  readonly id: string;
  /** When its latest part was written. */
  readonly touchedAt: number;
  readonly locks: readonly Lock[];
  readonly recovery: Recovery;
}

export function conflicts({ locks }: Note, [mode, name]: Lock): boolean {
  return locks.some(
    ([heldMode, held]) =>
      (mode === "exclusive" || heldMode === "exclusive") &&
      held.length === name.length &&
      held.every((part, index) => part === name[index]),
  );
}

const selectNotes = statement<object>()((db) => db.selectFrom("unfinished_writes").selectAll())({});

export async function readNotes(reader: Reader): Promise<Note[]> {
  return (await rowsOf(reader, selectNotes)).map(({ id, touched_at, locks, recovery }) => ({
    id,
    touchedAt: touched_at,
    locks: JSON.parse(locks) as Lock[],
    recovery: JSON.parse(recovery) as Recovery,
  }));
}

const insertNote = statement<Tables["unfinished_writes"]>()((db, { id, touched_at, locks, recovery }) =>
  db.insertInto("unfinished_writes").values({ id, touched_at, locks, recovery }),
);

export async function addNote(tx: Reader, { id, touchedAt, locks, recovery }: Note): Promise<void> {
  const json = { locks: JSON.stringify(locks), recovery: JSON.stringify(recovery) };
  await tx.run([insertNote({ id, touched_at: touchedAt, ...json })]);
}

const updateNote = statement<{ id: string; newId: string; now: number }>()((db, p) =>
  db.updateTable("unfinished_writes").set({ id: p.newId, touched_at: p.now }).where("id", "=", p.id),
);

/** Each part gives the note a new id, so only one writer can go on from any part. False where another has. */
export async function renewNote(tx: Reader, id: string, newId: string): Promise<boolean> {
  const [{ changed }] = await tx.run([updateNote({ id, newId, now: Date.now() })]);
  return changed === 1;
}

const deleteNote = statement<{ id: string }>()((db, p) =>
  db.deleteFrom("unfinished_writes").where("id", "=", p.id),
);

export async function removeNote(tx: Reader, id: string): Promise<void> {
  await tx.run([deleteNote({ id })]);
}
