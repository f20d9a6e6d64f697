import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { Random } from "../rig/random.ts";
import { launch } from "../rig/server.ts";
import { audit } from "./audit.ts";
import { DEFINITION, Writers } from "./writers.ts";

const WRITERS = 16;
const MOST_WRITES_A_LIFE = 150;

function holdsUnfinishedWrite(db) {
  if (db.startsWith("postgres")) return false;
  const handle = new Sqlite(db, { readonly: true });
  try {
    return handle.prepare("select 1 from unfinished_writes").get() !== undefined;
  } finally {
    handle.close();
  }
}

/** Kills a server under load and starts it again, `kills` times, then audits the store. */
export async function killUnderLoad({ kills, seed, ...options }) {
  const random = new Random(seed);
  let betweenParts = 0;
  let current = launch(options);
  const writers = new Writers(() => current, random);
  try {
    await (await current).must("PUT", "/apps/default", DEFINITION);
    writers.start(WRITERS);
    for (let kill = 0; kill < kills && writers.faults.length === 0; kill++) {
      const server = await current;
      await writers.until("acknowledged", 1 + random.below(MOST_WRITES_A_LIFE));
      await sleep(random.below(30));
      // Callers keep the dead server until one has met it: all their answers may have been on the way.
      await Promise.all([writers.until("lost"), server.kill()]);
      if (holdsUnfinishedWrite(options.db)) betweenParts++;
      current = launch(options);
    }
    await writers.stop();
    const faults = [...writers.faults, ...(await audit(await current, writers.jobs))];
    return { ...writers.counts, betweenParts, faults };
  } finally {
    await (await current).kill();
  }
}
