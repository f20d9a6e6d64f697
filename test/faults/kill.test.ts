import t from "tap";
import { audit } from "../stress/durability/audit.ts";
import { killUnderLoad } from "../stress/durability/kills.ts";
import { DEFINITION, messagesOf, Writers } from "../stress/durability/writers.ts";
import { newStore } from "../stress/rig/command.ts";
import { Random } from "../stress/rig/random.ts";
import { withServer } from "../stress/rig/server.ts";
import { needsPostgres } from "../support/postgres.ts";

t.setTimeout(600_000);

for (const [store, options] of Object.entries({ sqlite: {}, postgres: needsPostgres() })) {
  t.test(
    `on ${store}, kill -9 under load loses no acknowledged write and halves none`,
    options,
    async (t) => {
      const { faults, lost } = await killUnderLoad({
        db: await newStore(store),
        source: true,
        kills: 2,
        seed: 1,
      });
      t.strictSame(faults, []);
      t.ok(lost > 0, "the kills cut writes off");
    },
  );
}

t.test("the audit notices what is lost or doubled", async (t) => {
  await withServer({ db: await newStore("sqlite"), source: true }, async (server) => {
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
