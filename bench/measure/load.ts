import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "../servers/process.js";
import { Connection, type Reply } from "./connection.js";
import type { Sample } from "./sample.js";

/** One unit of work, usually one request. */
export type Job = (connection: Connection) => Promise<Reply>;

export interface Load {
  readonly connections?: number;
  /** It ends after this long or this many jobs. */
  readonly until: { readonly ms: number } | { readonly jobs: number };
}

/** Each connection starts its next job as soon as the last one is answered. */
export function closedLoop(server: Server, job: Job, { connections = 1, until }: Load): Promise<Sample> {
  return sampled(server, connections, async (pool, note) => {
    const endAt = "ms" in until ? performance.now() + until.ms : Infinity;
    let jobsLeft = "jobs" in until ? until.jobs : Infinity;
    async function work(connection: Connection): Promise<void> {
      while (jobsLeft-- > 0 && performance.now() < endAt) note(performance.now(), await job(connection));
    }
    await Promise.all(pool.map(work));
  });
}

const OPEN_CONNECTIONS = 256;

/**
 * Starts jobs at a fixed rate, whether or not earlier ones are answered, so a stall shows in every job that
 * it delays. A job's clock runs while it waits for a connection, but not while this process's timer is late:
 * that would add half a millisecond to the median and flatter the tail.
 */
export function openLoop(server: Server, job: Job, perSecond: number, ms: number): Promise<Sample> {
  return sampled(server, OPEN_CONNECTIONS, async (idle, note) => {
    const waiting: number[] = [];
    const working: Promise<void>[] = [];
    let failure: unknown;
    async function work(connection: Connection): Promise<void> {
      for (let since = waiting.shift(); since !== undefined; since = waiting.shift()) {
        note(since, await job(connection));
      }
      idle.push(connection);
    }

    const startedAt = performance.now();
    for (let sent = 0; sent < (perSecond * ms) / 1000 && !failure; sent++) {
      const dueAt = startedAt + (sent * 1000) / perSecond;
      while (performance.now() < dueAt) await sleep(dueAt - performance.now());
      waiting.push(performance.now());
      const connection = idle.pop();
      if (connection) working.push(work(connection).catch((error: unknown) => void (failure ??= error)));
    }
    await Promise.all(working);
    if (failure) throw failure;
  });
}

type Drive = (pool: Connection[], note: (since: number, reply: Reply) => void) => Promise<void>;

async function sampled(server: Server, connections: number, drive: Drive): Promise<Sample> {
  const pool = await Promise.all(Array.from({ length: connections }, () => Connection.open(server.port)));
  const latencies: number[] = [];
  let bytes = 0;
  const before = { at: performance.now(), server: server.cpuMs(), own: process.cpuUsage() };
  try {
    await drive([...pool], (since, reply) => {
      latencies.push(performance.now() - since);
      bytes += reply.bytes;
    });
    const { user, system } = process.cpuUsage(before.own);
    const ms = performance.now() - before.at;
    return {
      latencies,
      ms,
      bytes,
      cpuMs: server.cpuMs() - before.server,
      clientCpuMs: (user + system) / 1000,
    };
  } finally {
    for (const connection of pool) connection.close();
  }
}
