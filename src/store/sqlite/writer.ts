import { Worker } from "node:worker_threads";
import { Defect } from "../../core/defect.js";
import { unavailable } from "../sql/database.js";
import type { Answer, Job } from "./jobs.js";

interface Caller {
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** The main thread's end of the writer thread. A thread that dies is replaced at the next write. */
export class Writer {
  #thread: Worker | undefined;
  #unsent: Job[] = [];
  #callers: Caller[] = [];
  #closing: Promise<void> | undefined;

  constructor(private readonly path: string) {}

  send(job: Job): Promise<unknown> {
    if (this.#closing) return Promise.reject(unavailable("is closed"));
    return new Promise((resolve, reject) => {
      this.#callers.push({ resolve, reject });
      if (this.#unsent.push(job) === 1) setImmediate(() => this.#flush());
    });
  }

  /** Writes that were sent before it are completed. */
  close(): Promise<void> {
    const idle = !this.#thread && this.#callers.length === 0;
    this.#closing ??= idle
      ? Promise.resolve()
      : this.send({ name: "close" }).then(async () => void (await this.#thread?.terminate()));
    return this.#closing;
  }

  #flush(): void {
    const jobs = this.#unsent;
    this.#unsent = [];
    if (jobs.length === 0) return;
    try {
      this.#thread ??= this.#start();
      this.#thread.postMessage(jobs);
      this.#thread.ref();
    } catch (error) {
      for (const caller of this.#callers.splice(-jobs.length)) caller.reject(error);
    }
  }

  #start(): Worker {
    const thread = startThread(this.path);
    let cause: unknown;
    thread.on("message", (answers: Answer[]) => this.#settle(answers));
    thread.on("error", (error) => (cause = error));
    thread.on("exit", () => {
      this.#thread = undefined;
      this.#unsent = [];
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

function startThread(path: string): Worker {
  // The process's own flags, such as --import and --input-type, are not meant for this thread.
  const options = { workerData: path, execArgv: [] };
  if (!import.meta.url.endsWith(".ts"))
    return new Worker(new URL("writer-thread.js", import.meta.url), options);
  // Run from source, the thread needs a TypeScript loader of its own.
  const loader = JSON.stringify(import.meta.resolve("tsx/esm/api"));
  const entry = JSON.stringify(new URL("writer-thread.ts", import.meta.url).href);
  const start = `import(${loader}).then((tsx) => (tsx.register(), import(${entry})))`;
  return new Worker(start, { ...options, eval: true });
}
