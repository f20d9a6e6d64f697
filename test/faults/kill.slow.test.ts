import t from "tap";
import { audit } from "../stress/durability/audit.ts";
import { killUnderLoad } from "../stress/durability/kills.ts";
import { DEFINITION, messagesOf, Writers } from "../stress/durability/writers.ts";
import { newStore } from "../stress/rig/command.ts";
import { Random } from "../stress/rig/random.ts";
import { withServer } from "../stress/rig/server.ts";
import { needsPostgres } from "../support/postgres.ts";

for (const [store, options] of Object.entries({ sqlite: {}, postgres: needsPostgres() })) {
  t.test(
    `on ${store}, kill -9 under load loses no acknowledged write and halves none`,
    options,
    async (t) => {
      const { faults, lost } = await killUnderLoad({
        db: await newStore(store),
        // A busy machine must not run a template out of time.
        env: { MULLION_MAX_TEMPLATE_MS: "10s" },
        kills: 2,
        seed: 1,
      });
      t.strictSame(faults, []);
      t.ok(lost >= 2, "callers met each kill");
    },
  );
}

t.test("the audit notices what is lost or doubled", async (t) => {
  await withServer({ db: await newStore("sqlite") }, async (server) => {
    await server.must("PUT", "/apps/default", DEFINITION);
    const writers = new Writers(() => server, new Random(1));
    writers.start(1);
    await writers.until("acknowledged", 20);
    await writers.stop();
    t.strictSame(await audit(server, writers.jobs), []);

    const [lost, doubled] = writers.jobs.filter(({ kind }) => kind === "turn");
    await server.must("DELETE", `/turns/${lost.answers.open.id}`);
    await server.must("POST", messagesOf(doubled.session), { messages: doubled.messages });
    const faults = await audit(server, writers.jobs);
    t.ok(faults.includes(`${lost.id} (turn): its acknowledged window is lost`));
    t.ok(faults.includes(`${doubled.id} (turn): its messages are not there once and whole`));
  });
});
