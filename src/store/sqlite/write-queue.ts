import { randomUUID } from "node:crypto";
import { unavailable } from "../sql/database.js";
import { recover } from "../sql/recovery.js";
import { isLocked, type Connection } from "./connection.js";
import { PausingWrite, type StopReason, type Work } from "./pausing-write.js";
import { addNote, readNotes, removeNote, renewNote, type Note } from "./unfinished.js";

export interface Timing {
  /** How long a write runs before it lets others through. */
  readonly sliceMs: number;
  /** A paused write that has not gone on for this long is taken to be cut off. */
  readonly leaseMs: number;
  /** How long a write waits for the locks of a paused one. */
  readonly patienceMs: number;
}

const USUAL_TIMING: Timing = { sliceMs: 10, leaseMs: 1000, patienceMs: 5000 };
const MOST_WRITES_PER_COMMIT = 256;

/** How soon to run another round while `hasBlocked`. */
export const RETRY_MS = 50;

export type Settlement = { readonly output: unknown } | { readonly error: unknown };

interface QueuedWrite {
  readonly work: Work;
  /** Told once the outcome is durable. */
  readonly settle: (result: Settlement) => void;
  /** Whether it outwaits any write that is running here. */
  readonly isPatient?: boolean;
  blockedAt?: number;
}

interface PausedWrite {
  readonly run: PausingWrite;
  readonly settle: QueuedWrite["settle"];
  readonly noteId: string;
}

/**
 * Shares SQLite's one writer. Writes that are waiting share a commit and its one fsync. A long write takes turns
 * with them, a slice at a time, and holds up only those that need its locks.
 */
export class WriteQueue {
  #ready: QueuedWrite[] = [];
  #blocked: QueuedWrite[] = [];
  readonly #paused: PausedWrite[] = [];
  #retryAt = 0;
  #recoverAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly timing = USUAL_TIMING,
  ) {}

  get hasWork(): boolean {
    return (
      this.#ready.length + this.#paused.length > 0 || (this.hasBlocked && performance.now() >= this.#retryAt)
    );
  }

  get hasBlocked(): boolean {
    return this.#blocked.length > 0;
  }

  add(work: Work, settle: QueuedWrite["settle"]): void {
    this.#ready.push({ work, settle });
  }

  /** Settles once each write that is noted now has been recovered, or has shown that it is alive. */
  recoverAll(settle: QueuedWrite["settle"]): void {
    let noted: Set<string> | undefined;
    const work: Work = async (tx) => {
      noted ??= new Set((await readNotes(tx)).map(({ id }) => id));
      tx.waitFor((note) => noted?.has(note.id) || this.#isHere(note));
    };
    this.#ready.push({ work, settle, isPatient: true });
  }

  /** Commits the writes that are waiting. */
  async commitWaiting(): Promise<void> {
    if (this.hasBlocked && performance.now() >= this.#retryAt)
      this.#ready.unshift(...this.#blocked.splice(0));
    if (this.#ready.length > 0) await this.#commit(this.#ready.splice(0, MOST_WRITES_PER_COMMIT));
  }

  /** Commits the next part of one long write. */
  async commitPart(): Promise<void> {
    const paused = this.#paused.shift();
    if (!paused) return;
    const noteId = randomUUID();
    try {
      const stop = await this.connection.transaction("write", async (tx) => {
        if (!(await renewNote(tx, paused.noteId, noteId)))
          throw unavailable("was taken over by another process");
        const reached = await paused.run.advance(this.timing.sliceMs);
        if (!("paused" in reached)) await removeNote(tx, noteId);
        return reached;
      });
      if (!("output" in stop)) return void this.#paused.push({ ...paused, noteId });
      paused.settle(stop);
    } catch (error) {
      // Its note stays, and keeps its locks until it has been recovered.
      paused.settle({ error });
    }
    this.#retryAt = 0;
  }

  async #commit(writes: readonly QueuedWrite[]): Promise<void> {
    const afterwards: (() => void)[] = [];
    try {
      await this.connection.transaction("write", async (tx) => {
        const notes = await readNotes(tx);
        this.#recoverCutOff(notes);
        for (const write of writes) {
          const run = new PausingWrite(this.connection, write.work, notes);
          const stop: StopReason = await run.advance(this.timing.sliceMs);
          if ("output" in stop) afterwards.push(() => write.settle(stop));
          else if ("blockedBy" in stop) afterwards.push(() => this.#block(write, stop.blockedBy));
          else {
            const note = { id: randomUUID(), touchedAt: Date.now(), locks: run.locks, recovery: stop.paused };
            await addNote(tx, note);
            notes.push(note);
            afterwards.push(() => this.#paused.push({ run, settle: write.settle, noteId: note.id }));
          }
        }
      });
    } catch (error) {
      if (writes.length === 1 || isLocked(error)) return writes.forEach(({ settle }) => settle({ error }));
      // Halving finds the write at fault and lets the others through. Savepoints would tax every write for it.
      const half = writes.length >> 1;
      await this.#commit(writes.slice(0, half));
      return this.#commit(writes.slice(half));
    }
    for (const act of afterwards) act();
  }

  #block(write: QueuedWrite, by: Note): void {
    const now = performance.now();
    const hasWaited = now - (write.blockedAt ??= now) > this.timing.patienceMs;
    if (hasWaited && !(write.isPatient && this.#isHere(by)))
      return write.settle({ error: unavailable("is locked by a long write that has not been completed") });
    if (!this.hasBlocked) this.#retryAt = now + RETRY_MS;
    this.#blocked.push(write);
  }

  #isHere({ id }: Note): boolean {
    return this.#paused.some(({ noteId }) => noteId === id);
  }

  /** A recovery that fails, as on a full disk, leaves its note to be found again. */
  #recoverCutOff(notes: readonly Note[]): void {
    if (notes.length === 0 || performance.now() < this.#recoverAt) return;
    const { leaseMs } = this.timing;
    for (const note of notes) {
      // The clock may have been set back.
      if (this.#isHere(note) || Math.abs(Date.now() - note.touchedAt) < leaseMs) continue;
      const work: Work = (tx) => {
        tx.ifCutOff(note.recovery);
        return recover(tx, note.recovery);
      };
      this.#paused.push({
        run: new PausingWrite(this.connection, work, []),
        settle: () => {},
        noteId: note.id,
      });
      this.#recoverAt = performance.now() + leaseMs;
    }
  }
}
