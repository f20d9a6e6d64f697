import { APP, expireAll, leaf, open, refsOf, turnWrite, windowWrite } from "../fixtures.ts";

export async function shelves(t, store) {
  /** Two turns on one shelf, the second with a step. */
  async function pair(shelfId, subject, at = 100) {
    const first = await open(store, { shelfId, subject }, { pieces: [leaf("both"), leaf("first")], at });
    const window = { pieces: [leaf("second")], refs: ["both", "second"], sharesWith: first.id, at: at + 10 };
    const second = await open(store, { shelfId, subject }, window);
    await store.turns.step(second.id, windowWrite(1, { pieces: [leaf("step")], at: at + 10 }));
    return { first, second, left: () => refsOf(store, second, ["both", "first", "second", "step"]) };
  }

  await t.test("a piece on a shared shelf goes with the last turn that leads to it", async (t) => {
    const { first, second, left } = await pair("A");
    t.match(await store.turns.readEnds(second.id), {
      shelfId: "A",
      sessionId: undefined,
      session: undefined,
    });
    await store.turns.delete(first.id);
    t.strictSame(await left(), ["both", "second", "step"]);
    t.equal(
      await store.turns.open(await turnWrite(store, { shelfId: "A" }, { sharesWith: first.id })),
      "stale",
    );
    await store.turns.delete(second.id);
    t.strictSame(await left(), []);
  });

  await t.test("so it does by expiry, and by erasure", async (t) => {
    const [old, ada, bob] = [await pair("B", undefined, 1), await pair("C", "ada"), await pair("D", "bob")];
    await expireAll(store, 5);
    t.strictSame(await old.left(), ["both", "second", "step"]);
    await expireAll(store, 50);
    await store.subjects.erase(APP, "ada");
    t.strictSame([await old.left(), await ada.left(), (await bob.left()).length], [[], [], 4]);
  });

  await t.test(
    "a turn that races the deletion of the one that it shares with is whole or stale",
    async (t) => {
      for (let round = 0; round < 10; round++) {
        const first = await open(store, { shelfId: `R${round}` }, { pieces: [leaf("p")] });
        const write = await turnWrite(
          store,
          { shelfId: first.shelfId },
          { refs: ["p"], sharesWith: first.id },
        );
        const acts = [() => store.turns.open(write), () => store.turns.delete(first.id)];
        const outcomes = await Promise.all((round % 2 ? acts : acts.toReversed()).map((act) => act()));
        t.strictSame(await refsOf(store, write.head, ["p"]), outcomes.includes("written") ? ["p"] : []);
      }
    },
  );
}
