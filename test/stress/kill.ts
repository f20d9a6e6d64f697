// Sends SIGKILL to a server under load, again and again, and then looks for each write in the store.
import { killUnderLoad } from "./durability/kills.ts";
import { finishCommand, newStore, startCommand, startTable, whole } from "./rig/command.ts";

const flags = startCommand({ kills: 100, store: "sqlite,postgres", seed: 1, minutes: 30 });
const misses = [];
const row = startTable(
  ["Store", "Kills", "Between parts", "Acknowledged", "Cut off", "Given up", "Faults", "Time"],
  8,
);
for (const store of flags.store.split(",")) {
  const started = performance.now();
  const { kills, seed } = flags;
  const { betweenParts, acknowledged, lost, givenUp, faults } = await killUnderLoad({
    db: await newStore(store),
    kills,
    seed,
  });
  const seconds = `${whole((performance.now() - started) / 1000)} s`;
  row(store, kills, betweenParts, whole(acknowledged), whole(lost), whole(givenUp), faults.length, seconds);
  misses.push(...faults.map((fault) => `${store}: ${fault}`));
  if (lost === 0) misses.push(`${store}: no kill cut a write off, so nothing was tested`);
}
finishCommand(misses);
