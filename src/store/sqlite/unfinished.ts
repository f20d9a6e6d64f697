/**
 * A write that pauses is noted in the store, in the commit of its first part, and the note goes in the commit of
 * its last. The note holds the write's locks against all other writers, in any process, and says how to recover
 * if the write is cut off.
 */
import { insert, remove, update } from "../sql/by-columns.js";
import { rowsOf, type Reader } from "../sql/database.js";
import { statement } from "../sql/statement.js";
import type { Recovery } from "../sql/tables.js";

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

export async function addNote(tx: Reader, { id, touchedAt, locks, recovery }: Note): Promise<void> {
  const json = { locks: JSON.stringify(locks), recovery: JSON.stringify(recovery) };
  await tx.run(insert("unfinished_writes", [{ id, touched_at: touchedAt, ...json }]));
}

/** Each part gives the note a new id, so only one writer can go on from any part. False where another has. */
export async function renewNote(tx: Reader, id: string, newId: string): Promise<boolean> {
  const [{ changed }] = await tx.run([
    update("unfinished_writes", { id }, { id: newId, touched_at: Date.now() }),
  ]);
  return changed === 1;
}

export async function removeNote(tx: Reader, id: string): Promise<void> {
  await tx.run([remove("unfinished_writes", { id })]);
}
