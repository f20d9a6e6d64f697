import { APP, append, finish, open } from "../fixtures.ts";

export async function jobs(t, store) {
  const request = (json) => store.jobs.request("S", { kind: "k", json }, 10);
  const take = (now) => store.jobs.take("k", 9, now, now + 100);
  const failures = async () =>
    (await store.turns.readSources({ app: APP, session: "s", tokens: 0 })).failedJobs;
  await append(store, "s", [], { newId: "S" });

  await t.test("one taker gets a job, until its lease ends", async (t) => {
    await finish(store, (await open(store, { session: "s" })).id, {
      jobs: [{ kind: "k", json: "1" }],
      now: 10,
    });
    t.strictSame(await take(9), []);
    const taken = (await Promise.all([take(10), take(11), take(12)])).flat();
    t.equal(taken.length, 1);
    t.match(taken[0], { app: APP, session: "s", json: "1", attempts: 1 });
    t.strictSame(await take(100), []);

    const [again] = await take(200);
    t.equal(await store.jobs.postpone(taken[0], 999), false);
    await store.jobs.complete(again);
    t.strictSame(await take(9999), []);
  });

  await t.test("one that is asked for while it runs is run again afterwards", async (t) => {
    await request("1");
    const [job] = await take(10);
    await request("2");
    t.strictSame(await take(11), []);
    await store.jobs.complete(job);
    const [next] = await take(11);
    t.match(next, { json: "2", attempts: 1 });
    await store.jobs.complete(next);
  });

  await t.test(
    "a failure shows until the job succeeds, and one that was given up waits to be asked for",
    async (t) => {
      await request("1");
      await store.jobs.postpone((await take(10))[0], undefined, "It broke.");
      t.strictSame(
        [await failures(), await take(1e12)],
        [{ k: { failure: "It broke.", isRetried: false } }, []],
      );
      await request("1");
      await store.jobs.complete((await take(10))[0]);
      t.equal(await failures(), undefined);
    },
  );

  await t.test("it goes with its session", async (t) => {
    await request("1");
    await store.sessions.delete(APP, "s");
    await request("1");
    await append(store, "s", [], { newId: "S" });
    t.strictSame(await take(10), []);
  });
}
