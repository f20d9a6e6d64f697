import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { Defect } from "../../core/defect.js";
import { unavailable } from "../sql/database.js";
import type { Answer, Job } from "./jobs.js";

interface Caller {
  readonly job: Job;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

// Were all of a busy turn of the event loop sent at once, each thread would sit idle while the other worked.
const JOBS_A_MESSAGE = 8;

/** The main thread's end of the writer thread. A thread that dies is replaced at the next write. */
export class Writer {
  #thread: Worker | undefined;
  readonly #unsent: Caller[] = [];
  /** Those whose jobs the thread has, in order. */
  readonly #callers: Caller[] = [];
  #closing: Promise<void> | undefined;

  constructor(private readonly path: string) {}

  send(job: Job): Promise<unknown> {
    if (this.#closing) return Promise.reject(unavailable("is closed"));
    return new Promise((resolve, reject) => {
      const unsent = this.#unsent.push({ job, resolve, reject });
      if (unsent === JOBS_A_MESSAGE) this.#post(this.#unsent.splice(0));
      else if (unsent === 1) setImmediate(() => this.#post(this.#unsent.splice(0)));
    });
  }

  /** Writes that were sent before it are completed. */
  close(): Promise<void> {
    const idle = !this.#thread && this.#unsent.length === 0;
    this.#closing ??= idle
      ? Promise.resolve()
      : this.send({ name: "close" }).then(async () => void (await this.#thread?.terminate()));
    return this.#closing;
  }

  #post(callers: readonly Caller[]): void {
    if (callers.length === 0) return;
    try {
      this.#thread ??= this.#start();
      this.#thread.postMessage(callers.map(({ job }) => job));
      this.#thread.ref();
      for (const caller of callers) this.#callers.push(caller);
    } catch (error) {
      // A job that cannot be copied to the thread fails alone.
      if (callers.length === 1) callers[0]?.reject(error);
      else for (const caller of callers) this.#post([caller]);
    }
  }

  #start(): Worker {
    const thread = startThread(this.path);
    let cause: unknown;
    thread.on("message", (answers: Answer[]) => this.#settle(answers));
    thread.on("error", (error) => (cause = error));
    thread.on("exit", () => {
      this.#thread = undefined;
      const reason = cause instanceof Error ? ` (${cause.message})` : "";
      for (const caller of this.#callers.splice(0))
        caller.reject(unavailable(`lost its writer${reason}`, cause));
    });
    return thread;
  }

  #settle(answers: readonly Answer[]): void {
    const callers = this.#callers.splice(0, answers.length);
    if (this.#callers.length === 0 && !this.#closing) this.#thread?.unref();
    answers.forEach((answer, index) => {
      if ("output" in answer) callers[index]?.resolve(answer.output);
      else
        callers[index]?.reject(
          answer.outage ? new Defect("store-unavailable", answer.error) : new Error(answer.error),
        );
    });
  }
}

/** The thread keeps nothing between writes, and V8's default would give it 48 MB for new objects. */
const THREAD_HEAP = { maxYoungGenerationSizeMb: 6 };

function startThread(path: string): Worker {
  // The process's own flags, such as --import and --input-type, are not meant for this thread.
  const options = { workerData: path, execArgv: [], resourceLimits: THREAD_HEAP };
  if (!import.meta.url.endsWith(".ts"))
    return new Worker(new URL("writer-thread.js", import.meta.url), options);
  // Run from source, the thread needs a TypeScript loader of its own.
  const loader = JSON.stringify(createRequire(import.meta.url).resolve("tsx/cjs"));
  const entry = JSON.stringify(fileURLToPath(new URL("writer-thread.ts", import.meta.url)));
  return new Worker(`require(${loader}); require(${entry});`, { ...options, eval: true });
}
