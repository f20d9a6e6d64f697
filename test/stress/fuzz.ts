// Sends generated requests to every route, on both stores at once. Then each store gets a quarter as many alone,
// with summaries and embeddings made in the background. A seed repeats its requests.
import { Fuzzer } from "./fuzz/fuzzer.ts";
import { finishCommand, newStore, startCommand, startTable, whole } from "./rig/command.ts";
import { launch } from "./rig/server.ts";

const flags = startCommand({ requests: 20_000, store: "sqlite,postgres", seed: 1, minutes: 20 });
const stores = flags.store.split(",");
const faults = [];

async function fuzz(kinds, requests) {
  const servers = [];
  for (const store of kinds) servers.push(await launch({ db: await newStore(store) }));
  const fuzzer = new Fuzzer(servers, flags.seed);
  await fuzzer.run(requests);
  await Promise.all(servers.map((server) => server.kill()));
  faults.push(...fuzzer.faults);

  const row = startTable([`On ${kinds.join(" and ")}`, "Served", "Refused"], 22);
  for (const operation of [...fuzzer.outcomes.keys()].sort()) {
    const { served, refused } = fuzzer.outcomes.get(operation);
    row(operation, whole(served), whole(refused));
  }
  console.log("\nWindows read back, by format:", Object.fromEntries(fuzzer.windows));
}

await fuzz(stores, flags.requests);
for (const store of stores.length > 1 ? stores : []) await fuzz([store], flags.requests / 4);
finishCommand(faults);
