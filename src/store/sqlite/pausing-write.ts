import type { Batch, Results, Transaction } from "../sql/database.js";
import type { Recovery } from "../sql/tables.js";
import type { Connection } from "./connection.js";
import { conflicts, type Lock, type Note } from "./unfinished.js";

export type Work = (tx: PausingWrite) => Promise<unknown>;

/** Why a write stopped running. One that is blocked has changed nothing, and can be started again. */
export type StopReason =
  { readonly output: unknown } | { readonly paused: Recovery } | { readonly blockedBy: Note };

class Blocked {
  constructor(readonly note: Note) {}
}

/** One run of a write. It stops at a pause once its slice of time is up, and the next `advance` goes on from there. */
export class PausingWrite implements Transaction {
  readonly dialect = "sqlite";
  readonly locks: Lock[] = [];
  #recovery: Recovery | undefined;
  #deflates = false;
  #pauseAt = 0;
  #onStop: ((stop: StopReason | Promise<StopReason>) => void) | undefined;
  #resume: (() => void) | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly work: Work,
    /** The paused writes whose locks it must respect. */
    private readonly notes: readonly Note[],
  ) {}

  /** Call it inside a transaction. */
  advance(sliceMs: number): Promise<StopReason> {
    this.#pauseAt = performance.now() + sliceMs;
    return new Promise((resolve) => {
      this.#onStop = resolve;
      if (this.#resume) this.#resume();
      else void this.#runToEnd();
    });
  }

  async #runToEnd(): Promise<void> {
    try {
      const output = await this.work(this);
      this.#onStop?.({ output });
    } catch (thrown) {
      this.#onStop?.(thrown instanceof Blocked ? { blockedBy: thrown.note } : Promise.reject(thrown));
    }
  }

  lock(mode: "shared" | "exclusive", ...name: readonly string[]): void {
    if (this.#recovery) throw new Error("A write must take all of its locks before it may pause.");
    const lock: Lock = [mode, name];
    if (this.notes.length > 0) this.waitFor((note) => conflicts(note, lock));
    this.locks.push(lock);
  }

  /** Blocks this write while there is such a note. */
  waitFor(isInTheWay: (note: Note) => boolean): void {
    const note = this.notes.find(isInTheWay);
    if (note) throw new Blocked(note);
  }

  deflate(): void {
    this.#deflates = true;
  }

  ifCutOff(recovery: Recovery): void {
    this.#recovery = recovery;
  }

  async pause(): Promise<void> {
    const recovery = this.#recovery;
    if (!recovery || performance.now() < this.#pauseAt) return;
    await new Promise<void>((resume) => {
      this.#resume = resume;
      this.#onStop?.({ paused: recovery });
    });
  }

  run<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>> {
    return this.connection.run(queries, this.#deflates);
  }

  end<const Queries extends Batch>(queries: Queries): Promise<Results<Queries>> {
    return this.connection.run(queries, this.#deflates);
  }
}
