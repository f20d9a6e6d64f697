// Holds the cost of a request to its size, and tries each limit under a cap on memory and time.
import { encoded, outcomeOf, warmUp } from "./heavy/app.ts";
import { limitNamedBy, PAST_LIMITS } from "./heavy/past-limits.ts";
import { HEAVY, sizedBy } from "./heavy/requests.ts";
import { finishCommand, megabytes, ms, newStore, startCommand, startTable } from "./rig/command.ts";
import { Random } from "./rig/random.ts";
import { withServer } from "./rig/server.ts";

// Ten times the input may cost twice that. A cost that is quadratic would be a hundred times.
const MOST_GROWTH = 20;
// Smaller costs than these are lost in the collector's noise.
const LEAST = { cpuMs: 50, bytes: 25e6 };
const CAP = { cpuMs: 2000, heapMegabytes: 256 };

const flags = startCommand({ size: 1, store: "sqlite", only: "", seed: 1, minutes: 15 });
const misses = [];

/** Processor time, and how far the peak of resident memory rose. */
async function costOf(server, request) {
  const before = await server.usage();
  const answer = await server.send(...request);
  const after = await server.usage();
  return { answer, cpuMs: after.cpuMs - before.cpuMs, bytes: after.peakRss - before.peakRss };
}

/** The request gets a process of its own, so that nothing is cached and the peak is its own. */
async function costAt(factor, { name, prepare }) {
  const options = {
    db: await newStore(flags.store),
    env: { MULLION_MAX_BODY_BYTES: "256mb" },
    timeoutMs: 300_000,
  };
  return withServer(options, async (first) => {
    await warmUp(first);
    const before = await first.usage();
    const request = encoded(
      await prepare({ server: first, random: new Random(flags.seed), size: sizedBy(factor) }),
    );
    const isUntouched = (await first.usage()).cpuMs - before.cpuMs < LEAST.cpuMs;
    const cost = isUntouched
      ? await costOf(first, request)
      : await first
          .kill()
          .then(() => withServer(options, (next) => warmUp(next).then(() => costOf(next, request))));
    if (outcomeOf(cost.answer) !== "served") misses.push(`${name}, ${factor} times: ${cost.answer.text}`);
    return cost;
  });
}

const growthRow = startTable(["Request", "Time", "Ten times", "Memory", "Ten times"], 42);
for (const heavy of HEAVY.filter(({ name, grows }) => grows && name.match(flags.only))) {
  const usual = await costAt(flags.size, heavy);
  const large = await costAt(10 * flags.size, heavy);
  growthRow(heavy.name, ms(usual.cpuMs), ms(large.cpuMs), megabytes(usual.bytes), megabytes(large.bytes));
  for (const [cost, least] of Object.entries(LEAST)) {
    const growth = large[cost] / Math.max(usual[cost], least);
    if (growth > MOST_GROWTH) misses.push(`${heavy.name}: ${cost} grew ${growth.toFixed(0)} times`);
  }
}

const nodeArgs = [`--max-old-space-size=${CAP.heapMegabytes}`];
await withServer({ db: await newStore(flags.store), nodeArgs }, async (server) => {
  await warmUp(server);
  const row = startTable(["Request", "Limit named   ", "Time"], 28);
  for (const [limit, name, make] of PAST_LIMITS.filter(([each]) => each.match(flags.only))) {
    const { answer, cpuMs } = await costOf(server, make());
    row(name, limitNamedBy(answer), ms(cpuMs));
    if (limitNamedBy(answer) !== limit)
      misses.push(`${name}: ${limit} is not named in ${answer.text.slice(0, 300)}`);
    if (cpuMs > CAP.cpuMs) misses.push(`${name}: refused only after ${ms(cpuMs)}`);
  }
});
finishCommand(misses);
