import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { partsOf } from "../../base/parts.js";
import { Defect } from "../../core/defect.js";
import { unavailable } from "../sql/database.js";
import { LONG_LISTS, type FromThread, type Task, type ToThread } from "./thread-messages.js";

interface Caller {
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

// Were all of a busy turn of the event loop sent at once, each thread would sit idle while the other worked.
const TASKS_A_MESSAGE = 16;

/** The main thread's end of the write thread. A thread that dies is replaced at the next write. */
export class WriteThread {
  #thread: Worker | undefined;
  readonly #unsent: ToThread[] = [];
  /** By the ids of their tasks. */
  readonly #callers = new Map<number, Caller>();
  #lastId = 0;
  #onIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(private readonly path: string) {}

  send(task: Task): Promise<unknown> {
    return this.#closing ? Promise.reject(unavailable("is closed")) : this.#ask(task);
  }

  /** Writes that were sent before it are completed. */
  close(): Promise<void> {
    return (this.#closing ??= this.#closeWhenIdle());
  }

  async #closeWhenIdle(): Promise<void> {
    if (this.#callers.size > 0) await new Promise<void>((resolve) => (this.#onIdle = resolve));
    if (!this.#thread) return;
    await this.#ask({ do: "close" });
    await this.#thread?.terminate();
  }

  #ask(task: Task): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const long = longListIn(task);
      this.#callers.set(id, { resolve, reject });
      if (long) return void this.#postInParts(id, long);
      const unsent = this.#unsent.push({ id, task });
      // An idle thread starts at once.
      if (unsent === TASKS_A_MESSAGE || this.#callers.size === 1) this.#post(this.#unsent.splice(0));
      else if (unsent === 1) setImmediate(() => this.#post(this.#unsent.splice(0)));
    });
  }

  /** Each part waits for the last to be taken, or other tasks would queue behind them all. */
  async #postInParts(forTask: number, { task, list, parts }: LongList): Promise<void> {
    try {
      for (const part of parts) {
        await new Promise((resolve, reject) => {
          const id = ++this.#lastId;
          this.#callers.set(id, { resolve, reject });
          this.#post([{ id, forTask, part }]);
        });
      }
      this.#post([{ id: forTask, task, sentAhead: list }]);
    } catch (error) {
      this.#take(forTask)?.reject(error);
    }
  }

  #post(given: readonly ToThread[]): void {
    // A task that has failed with its thread must not reach the next thread.
    const messages = given.filter(({ id }) => this.#callers.has(id));
    if (messages.length === 0) return;
    try {
      this.#thread ??= this.#start();
      this.#thread.postMessage(messages);
      this.#thread.ref();
    } catch (error) {
      // A task that cannot be copied to the thread fails alone.
      if (messages.length === 1) for (const { id } of messages) this.#take(id)?.reject(error);
      else for (const one of messages) this.#post([one]);
    }
  }

  #start(): Worker {
    const thread = startThread(this.path);
    let cause: unknown;
    thread.on("message", (answers: FromThread[]) => answers.forEach((answer) => this.#settle(answer)));
    thread.on("error", (error) => (cause = error));
    thread.on("exit", () => {
      this.#thread = undefined;
      const reason = cause instanceof Error ? ` (${cause.message})` : "";
      for (const id of this.#callers.keys())
        this.#take(id)?.reject(unavailable(`lost its writer${reason}`, cause));
    });
    return thread;
  }

  #settle(answer: FromThread): void {
    const caller = this.#take(answer.id);
    if ("output" in answer) caller?.resolve(answer.output);
    else
      caller?.reject(answer.outage ? new Defect("store-unavailable", answer.error) : new Error(answer.error));
  }

  #take(id: number): Caller | undefined {
    const caller = this.#callers.get(id);
    this.#callers.delete(id);
    if (this.#callers.size > 0) return caller;
    if (this.#closing) this.#onIdle?.();
    else this.#thread?.unref();
    return caller;
  }
}

interface LongList {
  /** Without the list. */
  readonly task: Task;
  readonly list: (typeof LONG_LISTS)[number];
  readonly parts: readonly unknown[][];
}

function longListIn(task: Task): LongList | undefined {
  if (!("input" in task)) return undefined;
  const input = task.input as Partial<Record<LongList["list"], readonly { json?: string }[]>> | undefined;
  for (const list of LONG_LISTS) {
    const parts = partsOf(input?.[list] ?? [], ({ json }) => json?.length ?? 0);
    if (parts.length > 1) return { task: { ...task, input: { ...input, [list]: undefined } }, list, parts };
  }
  return undefined;
}

/** The thread keeps nothing between writes, and V8's default would give it 48 MB for new objects. */
const THREAD_HEAP = { maxYoungGenerationSizeMb: 6 };

function startThread(path: string): Worker {
  // The process's own flags, such as --import and --input-type, are not meant for this thread.
  const options = { workerData: path, execArgv: [], resourceLimits: THREAD_HEAP };
  if (!import.meta.url.endsWith(".ts"))
    return new Worker(new URL("write-worker.js", import.meta.url), options);
  // Run from source, the thread needs a TypeScript loader of its own.
  const loader = JSON.stringify(createRequire(import.meta.url).resolve("tsx/cjs"));
  const entry = JSON.stringify(fileURLToPath(new URL("write-worker.ts", import.meta.url)));
  return new Worker(`require(${loader}); require(${entry});`, { ...options, eval: true });
}
