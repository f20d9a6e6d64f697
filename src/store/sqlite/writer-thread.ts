import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from "node:worker_threads";
import { Defect } from "../../core/defect.js";
import { runWrite } from "../sql/writes.js";
import { Connection, explain, isLocked } from "./connection.js";
import { openHandle } from "./handle.js";
import type { Answer, Job } from "./jobs.js";
import { scrubSlice } from "./scrub.js";

type Write = Extract<Job, { input: unknown }>;

const MOST_WRITES_PER_COMMIT = 256;

const port = parentPort as MessagePort;
const connection = new Connection(openHandle(workerData as string));
const waiting: Job[] = [];
let working = false;

port.on("message", (jobs: Job[]) => {
  for (const job of jobs) waiting.push(job);
  if (!working) void work();
});

/** Whatever arrived during one commit shares the next, and its one fsync. */
async function work(): Promise<void> {
  working = true;
  for (receive(); waiting.length > 0; receive()) {
    const other = waiting.findIndex((job) => !("input" in job));
    const count = Math.min(other === -1 ? waiting.length : other, MOST_WRITES_PER_COMMIT);
    if (count > 0) port.postMessage(await commit(waiting.splice(0, count) as Write[]));
    else port.postMessage([maintain(waiting.shift() as Job)]);
  }
  working = false;
}

function receive(): void {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    for (const job of next.message as Job[]) waiting.push(job);
  }
}

async function commit(writes: readonly Write[]): Promise<Answer[]> {
  try {
    return await connection.transaction("write", async () => {
      const answers: Answer[] = [];
      for (const { name, input } of writes) answers.push({ output: await runWrite(connection, name, input) });
      return answers;
    });
  } catch (error) {
    if (writes.length === 1 || isLocked(error)) return writes.map(() => failure(error));
    // Halving finds the write at fault and lets the others through. Savepoints would tax every write for it.
    const half = writes.length >> 1;
    return [...(await commit(writes.slice(0, half))), ...(await commit(writes.slice(half)))];
  }
}

function maintain(job: Job): Answer {
  try {
    if (job.name === "scrub") return { output: scrubSlice(connection.handle, job.fd, job.from) };
    connection.handle.close();
    return { output: undefined };
  } catch (error) {
    return failure(error);
  }
}

function failure(thrown: unknown): Answer {
  const error = explain(thrown);
  return { error: error instanceof Error ? error.message : String(error), outage: error instanceof Defect };
}
