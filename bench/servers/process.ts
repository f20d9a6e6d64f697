import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

export interface Server {
  readonly port: number;
  /** Used so far, on all its threads. NaN where the system has no /proc. */
  cpuMs(): number;
  stop(): Promise<void>;
}

const children = new Set<ChildProcess>();
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

/** Sees to it that a child does not outlive the run. */
export function adopt(child: ChildProcess): ChildProcess {
  children.add(child);
  return child.once("exit", () => children.delete(child));
}

async function stop(child: ChildProcess): Promise<void> {
  if (children.has(child) && child.kill()) await once(child, "exit");
}

export async function stopChildren(): Promise<void> {
  await Promise.all([...children].map(stop));
}

/** Runs Node with `args` and its standard error in `logFile`, and waits for it to print a loopback URL. */
export async function startProcess(args: readonly string[], logFile: string): Promise<Server> {
  const log = openSync(logFile, "a");
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("MULLION_")),
  );
  const child = adopt(spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", log] }));
  closeSync(log);

  for await (const line of createInterface(child.stdout as Readable)) {
    const port = /http:\/\/127\.0\.0\.1:(\d+)/.exec(line)?.[1];
    if (port) return { port: Number(port), cpuMs: () => cpuMsOf(child), stop: () => stop(child) };
  }
  throw new Error(`node ${args.join(" ")} did not start:\n${readFileSync(logFile, "utf8").slice(-2_000)}`);
}

const MS_PER_TICK = 10;

function cpuMsOf({ pid }: ChildProcess): number {
  const file = `/proc/${pid}/stat`;
  if (!existsSync(file)) return NaN;
  const stat = readFileSync(file, "utf8");
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 13);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}
