// Measures Mullion against its targets. docs/performance.md gives the method.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { disk } from "./parts/disk.js";
import { halfLoad } from "./parts/half-load.js";
import { largeStore } from "./parts/large-store.js";
import { longSession } from "./parts/long-session.js";
import { oneTurn } from "./parts/one-turn.js";
import { FULL, type Part, QUICK } from "./parts/part.js";
import { postgres } from "./parts/postgres.js";
import { throughput } from "./parts/throughput.js";
import type { Findings } from "./report/findings.js";
import { figure, formatTable, targetsTable } from "./report/print.js";
import { stopChildren } from "./servers/process.js";
import { CACHE, scratchFolder } from "./servers/scratch.js";
import { corpus } from "./workload/corpus.js";

const PARTS: Readonly<Record<string, Part>> = {
  throughput,
  "half-load": halfLoad,
  "one-turn": oneTurn,
  "long-session": longSession,
  disk,
  postgres,
  // Last, as filling it leaves the disk busy.
  "large-store": largeStore,
};

const names = Object.keys(PARTS);
const {
  only = names,
  skip = [],
  quick,
  json,
  keepStore,
} = new Command("npm run bench --")
  .addOption(new Option("--only <parts...>", "run only these parts").choices(names))
  .addOption(new Option("--skip <parts...>", "leave these parts out").choices(names))
  .option("--quick", "one short round on less data: a check that it runs, not a result")
  .option("--json", "print JSON in place of tables")
  .option("--keep-store", "keep the million-turn store in .cache/bench, and use one that is there")
  .parse()
  .opts<{ only?: string[]; skip?: string[]; quick?: boolean; json?: boolean; keepStore?: boolean }>();

const scratch = scratchFolder();
const pace = quick ? QUICK : FULL;
const about = {
  machine: `${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`,
  loadAverage: loadavg()[0] ?? NaN,
  workload: corpus.source,
  ...pace,
};
const show = (text: string) => json || console.log(text);
show(`${about.machine}; load average ${figure(about.loadAverage)}; ${about.workload}.`);
show(
  quick ? "A quick run: these figures are not results.\n" : `Medians of ${pace.rounds} interleaved rounds.\n`,
);

const parts: Record<string, Findings> = {};
for (const [name, part] of Object.entries(PARTS)) {
  if (!only.includes(name) || skip.includes(name)) continue;
  const startedAt = performance.now();
  const folder = mkdtempSync(join(scratch, `${name}-`));
  const findings = await part({ ...pace, folder, storesFolder: keepStore ? CACHE : folder }).finally(
    stopChildren,
  );
  rmSync(folder, { recursive: true });
  parts[name] = findings;
  for (const table of findings.tables) show(formatTable(table));
  console.error(`${name} took ${Math.round((performance.now() - startedAt) / 1000)} s.\n`);
}

const targets = Object.values(parts).flatMap((findings) => findings.targets);
console.log(json ? JSON.stringify({ ...about, parts }, null, 2) : formatTable(targetsTable(targets)));
