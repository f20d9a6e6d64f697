import {
  APP,
  append,
  change,
  claim,
  expireAll,
  finish,
  leaf,
  message,
  MINUTE,
  open,
  refsOf,
  windowWrite,
} from "../fixtures.ts";

export async function removal(t, store) {
  const isThere = async ({ id }) => (await store.turns.readEnds(id)) !== undefined;

  await t.test("deleting a turn sweeps the pieces that only it led to", async (t) => {
    const tree = [
      leaf("deep"),
      { ref: "low", children: ["deep", "fixed"] },
      { ref: "top", children: ["low"] },
    ];
    const all = ["fixed", "deep", "low", "top", "only", "later"];
    const first = await open(
      store,
      { session: "s" },
      { pieces: [...tree, leaf("only"), leaf("later")], appPieces: [leaf("fixed")] },
    );
    const second = await open(store, { session: "s" }, { refs: ["top"] });
    await store.turns.step(second.id, windowWrite(1, { refs: ["later"] }));
    t.strictSame([await store.turns.delete(first.id), await store.turns.delete(first.id)], [true, false]);
    t.strictSame(await refsOf(store, second, all), ["fixed", "deep", "low", "top", "later"]);
    t.equal((await store.turns.readEnds(second.id)).epoch, 1);
    await store.turns.delete(second.id);
    t.strictSame(await refsOf(store, second, all), ["fixed"]);

    const alone = await open(store, {}, { pieces: [leaf("own")] });
    await store.turns.delete(alone.id);
    t.strictSame(await refsOf(store, alone, ["own"]), []);
  });

  await t.test("deleting a session takes all of it, and its name can be used again", async (t) => {
    const head = await open(store, { session: "d", tags: { gone: "yes" } }, { pieces: [leaf("p")] });
    await finish(store, head.id, { messages: [message("a")] });
    await store.sessions.putSummary(head.sessionId, '"summary"', 1);
    t.strictSame(
      [await store.sessions.delete(APP, "d"), await store.sessions.delete(APP, "d")],
      [true, false],
    );
    t.equal(await isThere(head), false);
    t.strictSame(await store.sessions.listMessages(head.sessionId, 0, 9), []);
    t.equal(await store.sessions.readSummary(head.sessionId, 1), undefined);
    t.strictSame(await refsOf(store, head, ["p"]), []);
    t.strictSame(await store.turns.list({ limit: 9, tags: [{ key: "gone" }] }), { items: [] });
    t.strictSame(await append(store, "d", [message("b")], { subject: "new" }), { lastSeq: 1 });
  });

  await t.test("erasure takes one subject of one app", async (t) => {
    await change(store, "ada", "k", "1", { newId: "A" });
    const gone = [
      await open(store, { subject: "ada", session: "e" }),
      await open(store, { subject: "ada" }, { pieces: [leaf("p")] }),
    ];
    const kept = [
      await open(store, { subject: "bob" }),
      await open(store, { app: "other", subject: "ada", session: "e" }),
    ];
    await store.subjects.erase(APP, "ada");
    t.strictSame(await Promise.all([...gone, ...kept].map(isThere)), [false, false, true, true]);
    t.same(await store.turns.readSources({ app: APP, subject: "ada", session: "e", tokens: 99 }), {
      messages: [],
    });
    t.strictSame(await store.subjects.readEntries("A", 1), []);
    t.strictSame(await refsOf(store, gone[1], ["p"]), []);
  });

  await t.test("without an age, only claims expire", async (t) => {
    const head = await open(store, {}, { claim: claim("k") });
    await expireAll(store, undefined, 999);
    t.ok(await store.readClaim(APP, "k", 1));
    await expireAll(store, undefined, 1000);
    t.equal(await store.readClaim(APP, "k", 1), undefined);
    t.equal(await isThere(head), true);
  });

  await t.test("retention works in batches, and spares all that a kept window needs", async (t) => {
    await append(store, "idle", [message("a")]);
    await append(store, "active", [message("a")], { now: 200 });
    await append(store, "kept", [message("a")]);
    const old = await open(store, { session: "kept" }, { pieces: [leaf("shared"), leaf("old")] });
    const recent = await open(store, { session: "kept" }, { at: 100, refs: ["shared"] });
    const stepped = await open(store, { session: "stepped" });
    await store.turns.step(stepped.id, windowWrite(1, { at: 100 }));
    await Promise.all(Array.from({ length: 150 }, () => open(store)));

    t.equal(await expireAll(store, 100), 3);
    t.strictSame(
      (await store.turns.list({ limit: 9 })).items.map(({ id }) => id),
      [recent.id, stepped.id],
    );
    t.strictSame(await refsOf(store, old, ["shared", "old"]), ["shared"]);
    const lengths = async () =>
      Promise.all(
        ["idle", "active", "kept", "stepped"].map(
          async (name) => (await store.sessions.read(APP, name))?.length,
        ),
      );
    t.strictSame(await lengths(), [undefined, 1, 1, 0]);
    await expireAll(store, 101);
    t.strictSame(await lengths(), [undefined, 1, undefined, undefined]);
  });

  await t.test("a superseded revision lasts as long as a window that can have seen it", async (t) => {
    await change(store, "eve", "k", '"first"', { newId: "E" });
    await append(store, "r", [], { subject: "eve", newId: "R", now: 99 * MINUTE });
    for (const json of ['"first"', '"second"']) await store.sessions.putSummary("R", json, 10 * MINUTE);
    await change(store, "eve", "k", '"second"', { now: 10 * MINUTE });
    await open(store, { subject: "eve", session: "r" }, { at: 10 * MINUTE + 5 });
    await open(store, { subject: "eve", session: "r" }, { at: 20 * MINUTE, summaryRevision: 1 });
    await open(store, { subject: "eve", session: "r" }, { at: 30 * MINUTE, summaryRevision: 2 });
    const keptAfter = async (before) => {
      await expireAll(store, before);
      return [
        (await store.subjects.readEntries("E", 1))[0]?.json,
        (await store.sessions.readSummary("R", 1))?.json,
      ];
    };
    t.strictSame(await keptAfter(10 * MINUTE + 1), ['"first"', '"first"']);
    t.strictSame(await keptAfter(15 * MINUTE), [undefined, '"first"']);
    t.strictSame(await keptAfter(25 * MINUTE), [undefined, undefined]);
    t.equal((await store.subjects.readEntries("E", 2))[0].json, '"second"');
    t.equal((await store.sessions.readSummary("R", 2)).json, '"second"');
  });
}
