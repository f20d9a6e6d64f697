// Sends small turns, one after another, while each heavy request is in flight.
import { setTimeout as sleep } from "node:timers/promises";
import { encoded, outcomeOf, turn, warmUp } from "./heavy/app.ts";
import { HEAVY, sizedBy } from "./heavy/requests.ts";
import { finishCommand, ms, newStore, startCommand, startTable } from "./rig/command.ts";
import { Random } from "./rig/random.ts";
import { withServer } from "./rig/server.ts";

const SLOWEST_MS = 250;

const flags = startCommand({ size: 1, store: "sqlite", only: "", seed: 1, minutes: 10 });
const random = new Random(flags.seed);
const misses = [];

async function besideSmallTurns(server, requests) {
  const started = performance.now();
  let heavyMs;
  const heavy = Promise.all(requests.map((request) => server.send(...request))).finally(
    () => (heavyMs = performance.now() - started),
  );
  const waits = [];
  async function sendSmallTurns() {
    // One more follows the heavy answer, to meet any work that it left behind.
    for (let last = false; !last; await sleep(5)) {
      last = heavyMs !== undefined;
      const sent = performance.now();
      await server.must(...turn({ session: "warm", format: "openai-chat", brief: random.prose(12) }));
      waits.push(performance.now() - sent);
    }
  }
  const [answers] = await Promise.all([heavy, sendSmallTurns()]);
  return { answers, heavyMs, waits };
}

await withServer({ db: await newStore(flags.store) }, async (server) => {
  await warmUp(server);
  const row = startTable(["In flight", "Outcome", "Its time", "Small turns", "Slowest", "Longest block"], 42);
  for (const { name, prepare, outcome = "served", atOnce = 1 } of HEAVY.filter((each) =>
    each.name.match(flags.only),
  )) {
    const given = { server, random: new Random(random.below(1e9)), size: sizedBy(flags.size) };
    const requests = [];
    while (requests.length < atOnce) requests.push(encoded(await prepare(given)));
    await server.watch();
    const { answers, heavyMs, waits } = await besideSmallTurns(server, requests);
    const answer = answers.find((each) => outcomeOf(each) !== outcome) ?? answers[0];
    const { longestBlockMs } = await server.usage();
    const slowest = Math.max(...waits);
    row(name, outcomeOf(answer), ms(heavyMs), waits.length, ms(slowest), ms(longestBlockMs));
    if (outcomeOf(answer) !== outcome)
      misses.push(`${name}: not ${outcome}, but ${answer.text.slice(0, 300)}`);
    if (slowest > SLOWEST_MS) misses.push(`${name}: a small turn took ${ms(slowest)}`);
  }
});
finishCommand(misses);
