import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { audit } from "../stress/durability/audit.ts";
import { DEFINITION, Writers } from "../stress/durability/writers.ts";
import { Random } from "../stress/rig/random.ts";
import { launch } from "../stress/rig/server.ts";
import { needsPostgres, startPostgres } from "../support/postgres.ts";

t.setTimeout(600_000);

t.test("two replicas on one PostgreSQL", needsPostgres(), async (t) => {
  const postgres = await startPostgres();
  const options = { db: await postgres.createDatabase(), source: true };
  const replicas = await Promise.all([launch(options), launch(options)]);
  t.teardown(async () => {
    await Promise.all(replicas.map((replica) => replica.kill()));
    postgres.close();
  });

  await t.test("a release on one is served by the other a second later", async (t) => {
    const [one, other] = replicas;
    for (const identity of ["You are old.", "You are new."]) {
      const { version } = await one.must("PUT", "/apps/released", { workspace: { identity } });
      await sleep(1000);
      t.match(await other.must("POST", "/turns", { app: "released", brief: "Hi" }), {
        version,
        system: identity,
      });
    }
  });

  await t.test("keep every acknowledged write while one is killed and the database restarts", async (t) => {
    await replicas[0].must("PUT", "/apps/default", DEFINITION);
    const random = new Random(1);
    const writers = new Writers(() => random.pick(replicas), random);
    t.teardown(() => writers.stop());
    writers.start(12);
    await writers.until("movedTurns", 10);

    await replicas[1].kill();
    await writers.until("lost");
    await writers.until("acknowledged", 20);
    replicas[1] = await launch(options);
    await writers.until("movedTurns", 10);

    for (const mode of ["fast", "immediate"]) {
      await postgres.stop(mode);
      await writers.until("unavailable", 10);
      for (const replica of replicas) {
        t.match(await replica.send("POST", "/turns", { brief: "Hi" }), {
          status: 503,
          headers: { "retry-after": /^\d+$/ },
          body: { defect: "store-unavailable" },
        });
        t.equal((await replica.send("GET", "/readyz")).status, 503);
        t.equal((await replica.send("GET", "/healthz")).status, 200);
      }
      await postgres.start();
      await writers.until("movedTurns", 10);
    }

    await writers.stop();
    t.strictSame(writers.faults, []);
    for (const replica of replicas) {
      t.equal((await replica.send("GET", "/readyz")).status, 200);
      t.strictSame(await audit(replica, writers.jobs), []);
    }
  });
});
