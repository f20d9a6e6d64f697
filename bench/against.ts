// Gives another commit and the working tree the benchmark's work, side by side. docs/performance.md gives the method.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { buildCommit, builtIn, ROOT } from "../scripts/compare/build.js";
import { type Job, openLoop } from "./measure/load.js";
import { type Contender, interleave, type Measured } from "./measure/rounds.js";
import { repliesOf, underLoad, warm } from "./parts/contenders.js";
import { enterMullion } from "./parts/entrants.js";
import { FULL, SESSIONS } from "./parts/part.js";
import { postgresSupport } from "./parts/postgres.js";
import { formatTable } from "./report/print.js";
import { type Server, stopChildren } from "./servers/process.js";
import { scratchFolder } from "./servers/scratch.js";
import { startMullion } from "./servers/start.js";
import { LARGE, newConversation, type Size, SMALL } from "./workload/conversations.js";
import { storeSessions } from "./workload/set-up.js";
import { finishedTurns, listings, openedTurns, PAYLOADS, type Shape } from "./workload/turns.js";

const setting = { ...FULL, rounds: 9 };
const scratch = scratchFolder();

type Pair<T> = readonly [before: T, now: T];
type Starter = (db?: string) => Promise<Server>;

/** One side after the other, each with a store of its own. */
async function onBoth<T>(setUp: (start: Starter) => Promise<T>): Promise<Pair<T>> {
  function side(build: readonly string[]): Promise<T> {
    const folder = mkdtempSync(join(scratch, "side-"));
    return setUp((db) => startMullion(folder, db, build));
  }
  return [await side(other), await side(builtIn(ROOT))];
}

function rowOf(name: string, [before, now]: Pair<Measured>, by: "rate" | "time") {
  const msOf = ({ perSecond, p50 }: Measured) => (by === "rate" ? 1000 / perSecond : p50);
  return {
    name,
    "ms, before": msOf(before),
    "ms, now": msOf(now),
    speed: msOf(before) / msOf(now),
    "CPU ms, before": before.cpuMs,
    "CPU ms, now": now.cpuMs,
  };
}

const PUT_OFF_MS = 1_200;

/** The work that a server puts off is its own cost, and must not fall in the other's round. */
function toTheEnd(server: Server, { name, run }: Contender): Contender {
  return {
    name,
    async run(round) {
      const sample = await run(round);
      const before = server.cpuMs();
      await sleep(PUT_OFF_MS);
      return sample && { ...sample, cpuMs: sample.cpuMs + server.cpuMs() - before };
    },
  };
}

const FIXED_RATE = 500;
// Longer than the benchmark's own, so that most of what a round puts off is done within it.
const load = { ...setting, rounds: 7, loadMs: 2_000 };

async function loaded(
  title: string,
  turns: (shape: Shape, sessions: string[]) => Job,
  newDb?: () => Promise<string>,
) {
  const servers = await onBoth(async (start) => start(await newDb?.()));
  const rows = [];
  for (const payload of PAYLOADS) {
    const shape = { size: SMALL, payload };
    const sessions = await storeSessions(servers, SESSIONS, SMALL.messages);
    for (const server of servers) await repliesOf(server, shape, sessions);
    const race = (pace: typeof setting, enter: (server: Server) => Contender) =>
      interleave(pace.rounds, [enter(servers[0]), enter(servers[1])]);
    const full = await race(load, (server) =>
      toTheEnd(server, underLoad(load, "", server, turns(shape, sessions))),
    );
    rows.push(rowOf(`${title}, full load, ${payload}`, full, "rate"));
    if (turns !== openedTurns || newDb) continue;

    const paced = await race(load, (server) =>
      toTheEnd(server, {
        name: "",
        run: () => openLoop(server, turns(shape, sessions), FIXED_RATE, setting.loadMs),
      }),
    );
    const listed = await race(setting, (server) => warm(setting, "", server, listings([""])));
    rows.push(
      rowOf(`${title}, ${FIXED_RATE} a second, ${payload}`, paced, "time"),
      rowOf(`Listing those, ${payload}`, listed, "time"),
    );
  }
  return rows;
}

async function onPostgres() {
  const { needsPostgres, startPostgres } = await postgresSupport();
  const { skip } = needsPostgres();
  if (skip) return [{ name: `PostgreSQL is not measured: it ${skip}` }];
  const database = await startPostgres();
  try {
    return await loaded("Opened on PostgreSQL", openedTurns, () => database.createDatabase());
  } finally {
    await stopChildren();
    database.close();
  }
}

async function oneAtATime(size: Size) {
  const trial = { setting, size, history: newConversation(size.messages) };
  const [before, now] = await onBoth((start) => enterMullion(trial, start));
  const measured = await interleave(
    setting.rounds,
    before.entrants.flatMap((entrant, at) => [entrant, ...now.entrants.slice(at, at + 1)]),
  );
  return before.entrants.map(({ name }) =>
    rowOf(name.replace("Mullion", size.name), measured.filter((each) => each.name === name) as never, "time"),
  );
}

const PARTS = {
  opened: () => loaded("Opened", openedTurns),
  finished: () => loaded("Finished", finishedTurns),
  postgres: onPostgres,
  "8k": () => oneAtATime(SMALL),
  "128k": () => oneAtATime(LARGE),
};

const command = new Command("npm run bench:against --").argument(
  "<commit>",
  "the commit to build and compare with",
);
command
  .addOption(command.createOption("--only <parts...>", "run only these parts").choices(Object.keys(PARTS)))
  .parse();
const [commit = ""] = command.args;
const { only } = command.opts<{ only?: string[] }>();
const other = buildCommit(commit);

for (const [name, part] of Object.entries(PARTS)) {
  if (only && !only.includes(name)) continue;
  console.log(formatTable({ title: `Against ${commit}: ${name}`, rows: await part().finally(stopChildren) }));
}
