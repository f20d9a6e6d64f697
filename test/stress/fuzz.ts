// Sends generated requests to every route, on both stores at once. A seed repeats its run.
import { Fuzzer } from "./fuzz/fuzzer.ts";
import { finishCommand, newStore, startCommand, startTable, whole } from "./rig/command.ts";
import { launch } from "./rig/server.ts";

const flags = startCommand({ requests: 20_000, store: "sqlite,postgres", seed: 1, minutes: 20 });
const servers = [];
for (const store of flags.store.split(",")) servers.push(await launch({ db: await newStore(store) }));

const fuzzer = new Fuzzer(servers, flags.seed);
await fuzzer.run(flags.requests);
await Promise.all(servers.map((server) => server.kill()));

const row = startTable(["Operation", "Served", "Refused"], 16);
for (const operation of [...fuzzer.outcomes.keys()].sort()) {
  const { served, refused } = fuzzer.outcomes.get(operation);
  row(operation, whole(served), whole(refused));
}
console.log("\nWindows read back, by format:", Object.fromEntries(fuzzer.windows));
finishCommand(fuzzer.faults);
