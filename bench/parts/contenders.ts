import { closedLoop, type Job } from "../measure/load.js";
import { type Contender, msFor } from "../measure/rounds.js";
import type { Server } from "../servers/process.js";
import { checkedTurn } from "../workload/set-up.js";
import { type Shape, turnFields } from "../workload/turns.js";
import { CONNECTIONS, type Pace } from "./part.js";

export function underLoad({ loadMs }: Pace, name: string, server: Server, job: Job): Contender {
  const until = (round: number) => ({ ms: msFor(round, loadMs) });
  return { name, run: (round) => closedLoop(server, job, { connections: CONNECTIONS, until: until(round) }) };
}

/** One request at a time, after an untimed one that brings back what other contenders pushed out of the caches. */
export function warm({ timingMs }: Pace, name: string, server: Server, job: Job): Contender {
  async function run(round: number) {
    await closedLoop(server, job, { until: { jobs: 1 } });
    return closedLoop(server, job, { until: { ms: msFor(round, timingMs) } });
  }
  return { name, run };
}

/** One request at a time. `nextJob` makes a round's job, whose `jobs` requests are each on unseen text. */
export function cold(name: string, server: Server, jobs: number, nextJob: () => Job): Contender {
  return { name, run: () => closedLoop(server, nextJob(), { until: { jobs } }) };
}

/** Mullion's reply for each session, checked. */
export async function repliesOf(server: Server, shape: Shape, sessions: readonly string[]) {
  const replies = new Map<string, object>();
  for (const session of sessions) replies.set(session, await checkedTurn(server, turnFields(shape, session)));
  return replies;
}
