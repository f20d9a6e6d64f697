import t from "tap";
import { Fuzzer } from "../stress/fuzz/fuzzer.ts";
import { newStore } from "../stress/rig/command.ts";
import { launch } from "../stress/rig/server.ts";
import { needsPostgres } from "../support/postgres.ts";

// A slow machine must not run one twin's templates out of time.
const env = { MULLION_MAX_TEMPLATE_MS: "10s" };

t.test("generated requests get sound answers, the same from both stores", needsPostgres(), async (t) => {
  const stores = [await newStore("sqlite"), await newStore("postgres")];
  const servers = await Promise.all(stores.map((db) => launch({ db, env })));
  t.teardown(() => Promise.all(servers.map((server) => server.kill())));

  const fuzzer = new Fuzzer(servers, 1);
  await fuzzer.run(400);
  t.strictSame(fuzzer.faults, []);
  t.equal(fuzzer.windows.size, 7, "windows were recorded in every format, and in none");
  for (const operation of ["stepTurn", "finishTurn", "appendMessages"])
    t.ok(fuzzer.outcomes.get(operation).served > 0, `${operation} was reached`);
});
