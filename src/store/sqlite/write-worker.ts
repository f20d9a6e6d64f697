import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from "node:worker_threads";
import { Defect } from "../../core/defect.js";
import { migrate } from "../migrations/migrate.js";
import { runWrite } from "../sql/writes.js";
import { Connection, explain } from "./connection.js";
import { openHandle } from "./handle.js";
import type { FromThread, Task, ToThread } from "./thread-messages.js";
import { scrubSlice } from "./scrub.js";
import { RETRY_MS, WriteQueue, type Settlement } from "./write-queue.js";

const port = parentPort as MessagePort;
const connection = new Connection(openHandle(workerData as string));
const queue = new WriteQueue(connection);
/** Tasks that need the connection to themselves. */
const soloTasks: { readonly id: number; run(): unknown }[] = [];
const parts = new Map<number, unknown[]>();
const answers: FromThread[] = [];
let working = false;
let retry: NodeJS.Timeout | undefined;

port.on("message", (messages: ToThread[]) => {
  messages.forEach(open);
  void work();
});

async function work(): Promise<void> {
  if (working) return;
  working = true;
  clearTimeout(retry);
  while (exchangeMessages()) {
    await queue.commitWaiting();
    exchangeMessages();
    await runSoloTask();
    await queue.commitPart();
  }
  if (queue.hasBlocked) retry = setTimeout(() => void work(), RETRY_MS);
  working = false;
}

/** Answers whether there is work to do. */
function exchangeMessages(): boolean {
  if (answers.length > 0) port.postMessage(answers.splice(0));
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
    (next.message as ToThread[]).forEach(open);
  return queue.hasWork || soloTasks.length + answers.length > 0;
}

function open(message: ToThread): void {
  const { id } = message;
  if ("part" in message) {
    const items = parts.get(message.forTask) ?? [];
    items.push(...message.part);
    parts.set(message.forTask, items);
    return answer(id, { output: undefined });
  }
  const { task, sentAhead } = message;
  if (sentAhead && "input" in task) {
    Object.assign(task.input as object, { [sentAhead]: parts.get(id) });
    parts.delete(id);
  }
  start(id, task);
}

function start(id: number, task: Task): void {
  const settle = (result: Settlement): void => answer(id, result);
  switch (task.do) {
    case "migrate":
      return void soloTasks.push({ id, run: () => connection.transaction("write", migrate) });
    case "scrub":
      return void soloTasks.push({ id, run: () => scrubSlice(connection.handle, task.fd, task.from) });
    case "close":
      return void soloTasks.push({ id, run: () => void connection.handle.close() });
    case "recover":
      return queue.recoverAll(settle);
    case "write":
      return queue.add((tx) => runWrite(tx, task.name, task.input), settle);
  }
}

async function runSoloTask(): Promise<void> {
  for (const { id, run } of soloTasks.splice(0, 1)) {
    try {
      answer(id, { output: await run() });
    } catch (error) {
      answer(id, { error });
    }
  }
}

function answer(id: number, result: Settlement): void {
  if ("output" in result) return void answers.push({ id, output: result.output });
  const error = explain(result.error);
  const message = error instanceof Error ? error.message : String(error);
  answers.push({ id, error: message, outage: error instanceof Defect });
}
