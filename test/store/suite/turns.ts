import {
  allPages,
  APP,
  append,
  change,
  claim,
  finish,
  leaf,
  message,
  newId,
  open,
  refsOf,
  turnWrite,
  windowWrite,
} from "../fixtures.ts";

export async function turns(t, store) {
  await t.test("reads a turn back with its steps and its finish", async (t) => {
    const head = await open(
      store,
      { agent: "a", session: "s", subject: "ada", tags: { k: "v" } },
      { pieces: [leaf("p")] },
    );
    const step = windowWrite(1, { at: 2, epoch: 0, pieces: [leaf("q")] });
    t.equal(await store.turns.step(head.id, step), "written");
    t.strictSame((await store.turns.readSources({ app: APP, session: "s", tokens: 0 })).lastWindow, {
      turnId: head.id,
      ...step.window,
    });
    t.strictSame(await finish(store, head.id, { step: 1, messages: [message("a"), message("b")], now: 3 }), {
      lastSeq: 2,
    });
    t.strictSame(await store.turns.readEnds(head.id), {
      ...head,
      opening: { step: 0, createdAt: 1, record: '{"step":0}', refs: ["p"] },
      latest: step.window,
      latestStep: 1,
      finish: { at: 3, json: "{}", lastSeq: 2 },
      epoch: 0,
    });
    t.equal(await store.turns.readEnds("unknown"), undefined);
  });

  await t.test("a turn sees its app's shelf and its own, and no other", async (t) => {
    const many = Array.from({ length: 150 }, (_, index) => leaf(`m${index}`));
    const branch = { ref: "branch", children: ["m0", "fixed"] };
    const first = await open(
      store,
      { session: "shelf" },
      { pieces: [...many, branch], appPieces: [leaf("fixed")] },
    );
    const second = await open(store, { session: "shelf" }, { pieces: [{ ref: "m0", json: "other" }] });
    t.strictSame(await store.turns.readPieces(second, ["m0", "branch", "none"]), [leaf("m0"), branch]);
    t.strictSame(
      await store.turns.readPieces(
        first,
        many.map(({ ref }) => ref),
      ),
      many,
    );
    t.strictSame(await refsOf(store, await open(store), ["m0", "fixed"]), ["fixed"]);
    t.strictSame(
      await refsOf(store, await open(store, { app: "other", session: "shelf" }), ["m0", "fixed"]),
      [],
    );
  });

  await t.test("a turn whose premises have changed is stale, and stores nothing", async (t) => {
    const window = { pieces: [leaf("own")], appPieces: [leaf("unwritten")], claim: claim("stale") };
    await change(store, "erased", "k", "1");
    await append(store, "deleted", []);
    const writes = [
      await turnWrite(store, { session: "taken" }, window),
      await turnWrite(store, { session: "deleted" }, window),
      await turnWrite(store, { subject: "erased" }, window),
      await turnWrite(store, { parent: "gone", session: "never" }, window),
      await turnWrite(store, { session: "shelf" }, { ...window, epoch: 7 }),
    ];
    await append(store, "taken", []);
    await store.sessions.delete(APP, "deleted");
    await store.subjects.erase(APP, "erased");
    for (const write of writes) {
      t.equal(await store.turns.open(write), "stale");
      t.equal(await store.turns.readEnds(write.head.id), undefined);
      t.strictSame(await refsOf(store, write.head, ["own", "unwritten"]), []);
    }
    t.equal(await store.sessions.read(APP, "never"), undefined);
    t.equal(await store.readClaim(APP, "stale", 1), undefined);
  });

  await t.test("steps and the finish come in order, once", async (t) => {
    const { id } = await open(store, { session: "order" });
    t.equal(await store.turns.step(id, windowWrite(2)), "stale");
    t.equal(await store.turns.step(id, windowWrite(1, { epoch: 7 })), "stale");
    t.equal(await store.turns.step(id, windowWrite(1, { epoch: 0 })), "written");
    t.equal(await finish(store, id), "stale");
    await append(store, "order", [message("a")]);
    t.equal(await finish(store, id, { step: 1, ifLength: 0 }), "grown");
    t.strictSame(await finish(store, id, { step: 1, ifLength: 1 }), {});
    t.equal(await finish(store, id, { step: 1 }), "stale");
    t.equal(await store.turns.step(id, windowWrite(2)), "stale");
    t.equal(await store.turns.step("unknown", windowWrite(1)), "stale");
  });

  await t.test("a claim is written with its result, and stops a repeat", async (t) => {
    const { id } = await open(store, {}, { claim: claim("open") });
    t.equal(await store.turns.open(await turnWrite(store, {}, { claim: claim("open") })), "claimed");
    t.strictSame(await store.readClaim(APP, "open", 1), claim("open"));
    const step = () => store.turns.step(id, windowWrite(1, { claim: claim("step") }));
    t.strictSame([await step(), await step()], ["written", "claimed"]);
    const end = () => finish(store, id, { step: 1, claim: claim("finish") });
    t.strictSame([await end(), await end()], [{}, "claimed"]);
  });

  await t.test("every mix of filters lists what a plain filter would, newest first", async (t) => {
    const heads = [];
    for (let n = 0; n < 30; n++) {
      const names = {
        id: newId(),
        app: `app${n % 2}`,
        agent: `agent${n % 3}`,
        subject: `subject${n % 5}`,
        session: `session${n % 10}`,
        tags: n % 4 ? { n: `${n % 3}`, x: "" } : { x: "" },
      };
      heads.unshift(await open(store, names, { at: 100 + Math.floor(n / 4) }));
    }
    const filters = [
      [{ app: "app1" }, (head) => head.app === "app1"],
      [{ agent: "agent1" }, (head) => head.agent === "agent1"],
      [{ subject: "subject1" }, (head) => head.subject === "subject1"],
      [{ session: "session1" }, (head) => head.session === "session1"],
      [{ tags: [{ key: "n" }] }, (head) => "n" in head.tags],
      [
        {
          tags: [
            { key: "n", value: "1" },
            { key: "x", value: "" },
          ],
        },
        (head) => head.tags.n === "1",
      ],
      [{ since: 102, until: 106 }, (head) => head.createdAt >= 102 && head.createdAt < 106],
    ];
    for (const [index, [one, holdsOne]] of filters.entries()) {
      for (const [other, holdsOther] of filters.slice(index)) {
        const query = { since: 100, ...one, ...other };
        const listed = await allPages((page) => store.turns.list({ ...query, ...page }), 4);
        const expected = heads.filter((head) => holdsOne(head) && holdsOther(head));
        t.equal(
          listed.map(({ id }) => id).join(),
          expected.map(({ id }) => id).join(),
          JSON.stringify(query),
        );
      }
    }
  });
}
