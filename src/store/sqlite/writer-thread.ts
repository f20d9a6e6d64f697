import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from "node:worker_threads";
import { Defect } from "../../core/defect.js";
import { migrate } from "../migrations/migrate.js";
import { runWrite } from "../sql/writes.js";
import { Connection, explain } from "./connection.js";
import { openHandle } from "./handle.js";
import type { Answer, Job, Mail } from "./jobs.js";
import { scrubSlice } from "./scrub.js";
import { RETRY_MS, WriteQueue, type Result } from "./write-queue.js";

const port = parentPort as MessagePort;
const connection = new Connection(openHandle(workerData as string));
const queue = new WriteQueue(connection);
/** Jobs that need the connection to themselves. */
const chores: { readonly id: number; run(): unknown }[] = [];
const parcels = new Map<number, unknown[]>();
const answers: Answer[] = [];
let working = false;
let retry: NodeJS.Timeout | undefined;

port.on("message", (mail: Mail[]) => {
  mail.forEach(open);
  void work();
});

async function work(): Promise<void> {
  if (working) return;
  working = true;
  clearTimeout(retry);
  while (exchangeMail()) {
    await queue.commitWaiting();
    exchangeMail();
    await runChore();
    await queue.commitPart();
  }
  if (queue.hasBlocked) retry = setTimeout(() => void work(), RETRY_MS);
  working = false;
}

/** Answers whether there is work to do. */
function exchangeMail(): boolean {
  if (answers.length > 0) port.postMessage(answers.splice(0));
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
    (next.message as Mail[]).forEach(open);
  return queue.hasWork || chores.length + answers.length > 0;
}

function open(mail: Mail): void {
  const { id } = mail;
  if ("parcel" in mail) {
    const items = parcels.get(mail.forJob) ?? [];
    items.push(...mail.parcel);
    parcels.set(mail.forJob, items);
    return answer(id, { output: undefined });
  }
  const { job, sentAhead } = mail;
  if (sentAhead && "input" in job) {
    Object.assign(job.input as object, { [sentAhead]: parcels.get(id) });
    parcels.delete(id);
  }
  start(id, job);
}

function start(id: number, job: Job): void {
  const settle = (result: Result): void => answer(id, result);
  switch (job.name) {
    case "migrate":
      return void chores.push({ id, run: () => connection.transaction("write", migrate) });
    case "scrub":
      return void chores.push({ id, run: () => scrubSlice(connection.handle, job.fd, job.from) });
    case "close":
      return void chores.push({ id, run: () => void connection.handle.close() });
    case "recover":
      return queue.recoverAll(settle);
    default:
      return queue.add((tx) => runWrite(tx, job.name, job.input), settle);
  }
}

async function runChore(): Promise<void> {
  for (const { id, run } of chores.splice(0, 1)) {
    try {
      answer(id, { output: await run() });
    } catch (error) {
      answer(id, { error });
    }
  }
}

function answer(id: number, result: Result): void {
  if ("output" in result) return void answers.push({ id, output: result.output });
  const error = explain(result.error);
  const message = error instanceof Error ? error.message : String(error);
  answers.push({ id, error: message, outage: error instanceof Defect });
}
