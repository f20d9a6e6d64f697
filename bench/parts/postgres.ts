import { closedLoop, type Job } from "../measure/load.js";
import { startCountingProxy } from "../measure/round-trips.js";
import { interleave } from "../measure/rounds.js";
import { atMost, type Findings, loadRow } from "../report/findings.js";
import { figure } from "../report/print.js";
import { startMullion } from "../servers/start.js";
import { LARGE, SMALL } from "../workload/conversations.js";
import { storeSessions } from "../workload/set-up.js";
import { finishedTurns, openedTurns, PAYLOADS } from "../workload/turns.js";
import { repliesOf, underLoad } from "./contenders.js";
import { CONNECTIONS, type Part, SESSIONS, type Setting } from "./part.js";

interface Postgres {
  readonly port: number;
  createDatabase(): Promise<string>;
  close(): void;
}

// The tests' throwaway server. Named by path, because tests are not type-checked.
const SUPPORT = new URL("../../test/support/postgres.ts", import.meta.url).href;

export const postgresSupport = (): Promise<{
  needsPostgres(): { skip?: string };
  startPostgres(): Promise<Postgres>;
}> => import(SUPPORT);

export const postgres: Part = async (setting) => {
  const support = await postgresSupport();
  const { skip } = support.needsPostgres();
  if (skip)
    return { tables: [{ title: "PostgreSQL", rows: [], notes: [`Not measured: it ${skip}.`] }], targets: [] };

  const database = await support.startPostgres();
  try {
    const findings = await countRoundTrips(setting, database);
    return { ...findings, tables: [...findings.tables, await compareThroughput(setting, database)] };
  } finally {
    database.close();
  }
};

async function countRoundTrips({ folder, quick }: Setting, database: Postgres): Promise<Findings> {
  const proxy = await startCountingProxy(database.port);
  const url = Object.assign(new URL(await database.createDatabase()), { port: proxy.port }).href;
  const server = await startMullion(folder, url);
  async function tripsFor(job: Job, jobs: number): Promise<number> {
    const before = proxy.roundTrips();
    await closedLoop(server, job, { until: { jobs } });
    return (proxy.roundTrips() - before) / jobs;
  }

  const [firsts, turns] = quick ? [2, 10] : [8, 50];
  const rows = [];
  for (const size of [SMALL, LARGE]) {
    const shape = { size, payload: "openai-chat" } as const;
    const sessions = await storeSessions([server], firsts, size.messages);
    rows.push({
      name: `${size.name} window`,
      "a session's first turn": await tripsFor(openedTurns(shape, sessions), firsts),
      "a later turn": await tripsFor(openedTurns(shape, sessions), turns),
      "opened and finished": await tripsFor(finishedTurns(shape, sessions), turns),
    });
  }
  await server.stop();
  proxy.close();
  return {
    tables: [{ title: "PostgreSQL: mean round trips, counted on the wire", rows }],
    targets: rows.map((row) =>
      atMost(3, `PostgreSQL round trips to open a turn, ${row.name}`, row["a later turn"]),
    ),
  };
}

async function compareThroughput(setting: Setting, database: Postgres) {
  const { folder, rounds } = setting;
  const url = await database.createDatabase();
  const servers = await Promise.all([startMullion(folder), startMullion(folder, url)]);
  const sessions = await storeSessions(servers, SESSIONS, SMALL.messages);
  const [onSqlite, onPostgres] = servers;
  const rows = [];
  const notes = [];
  for (const payload of PAYLOADS) {
    const shape = { size: SMALL, payload };
    for (const server of servers) await repliesOf(server, shape, sessions);
    const [file, remote] = await interleave(rounds, [
      underLoad(setting, `SQLite, ${payload}`, onSqlite, openedTurns(shape, sessions)),
      underLoad(setting, `PostgreSQL, ${payload}`, onPostgres, openedTurns(shape, sessions)),
    ]);
    rows.push(loadRow(file), loadRow(remote));
    notes.push(
      `PostgreSQL has ${figure(remote.perSecond / file.perSecond)} of SQLite's rate with the ${payload} payload.`,
    );
  }
  await onPostgres.stop();
  notes.push("PostgreSQL shares the machine's cores. Its own CPU time is not in the table.");
  return { title: `Throughput by store: ${SMALL.name} window, ${CONNECTIONS} connections`, rows, notes };
}
