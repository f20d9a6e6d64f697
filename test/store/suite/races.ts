import {
  APP,
  append,
  change,
  claim,
  expireAll,
  finish,
  leaf,
  message,
  open,
  refsOf,
  turnWrite,
  windowWrite,
} from "../fixtures.ts";

export async function races(t, one, other) {
  const together = (count, work) =>
    Promise.all(Array.from({ length: count }, (_, n) => work(n % 2 ? one : other, n)));
  const tally = (outcomes, wanted) => outcomes.filter((outcome) => outcome === wanted).length;

  await t.test("appends and finishes land once, whole and unmixed", async (t) => {
    const trio = (n) => [0, 1, 2].map((part) => message(`${n}.${part}`));
    const early = await together(10, (store, n) => append(store, "s", trio(n)));
    const heads = await together(20, (store) => open(store, { session: "s" }));
    const late = await together(20, (store, n) =>
      n % 3 ? finish(store, heads[n].id, { messages: trio(10 + n) }) : append(store, "s", trio(10 + n)),
    );
    const stored = await one.sessions.listMessages(heads[0].sessionId, 0, 999);
    t.equal(stored.length, 90);
    const landed = [...early, ...late].map(({ lastSeq }) =>
      stored.slice(lastSeq - 3, lastSeq).map(({ json }) => json),
    );
    t.strictSame(
      landed,
      landed.map((_, n) => trio(n).map(({ json }) => json)),
    );
  });

  await t.test(
    "one writer wins a step, a finish, a claim, a new session or the last free entry",
    async (t) => {
      const { id } = await open(one);
      t.equal(tally(await together(8, (store) => store.turns.step(id, windowWrite(1))), "written"), 1);
      t.equal(tally(await together(8, (store) => finish(store, id, { step: 1 })), "stale"), 7);
      const claimed = await together(8, (store) => turnWrite(store, {}, { claim: claim("k") }));
      t.equal(tally(await together(8, (store, n) => store.turns.open(claimed[n])), "claimed"), 7);
      const creating = await together(8, (store) => turnWrite(store, { session: "new" }));
      t.equal(tally(await together(8, (store, n) => store.turns.open(creating[n])), "written"), 1);
      t.equal(
        tally(await together(8, (store, n) => change(store, "ada", `${n}`, "1", { most: 3 })), "written"),
        3,
      );
    },
  );

  await t.test("writers of the same pieces, in any order, all succeed", async (t) => {
    const pieces = Array.from({ length: 100 }, (_, n) => leaf(`p${n}`));
    const heads = await together(12, (store, n) => {
      const ordered = n % 2 ? pieces : pieces.toReversed();
      return open(store, { session: "s" }, { pieces: ordered, appPieces: ordered });
    });
    t.equal(
      (
        await refsOf(
          one,
          heads[0],
          pieces.map(({ ref }) => ref),
        )
      ).length,
      100,
    );
  });

  const removals = {
    "a deleted turn": (first) => other.turns.delete(first.id),
    retention: () => expireAll(other, 2),
    "a deleted session": (first) => other.sessions.delete(APP, first.session),
    erasure: (first) => other.subjects.erase(APP, first.subject),
  };
  for (const [name, remove] of Object.entries(removals)) {
    await t.test(`a window that races with ${name} is readable or absent`, async (t) => {
      const faults = [];
      for (let round = 0; round < 10; round++) {
        const names = { session: `${name} ${round}`, subject: `${name} ${round}` };
        const first = await open(one, names, { pieces: [leaf("shared")] });
        const writes = await together(4, (store) =>
          turnWrite(store, names, { at: 5, pieces: [leaf("own")], refs: ["shared", "own"] }),
        );
        await together(5, (store, n) => (n === round % 5 ? remove(first) : store.turns.open(writes.pop())));
        const { items } = await one.turns.list({ app: APP, session: names.session, limit: 9 });
        const session = await one.sessions.read(APP, names.session);
        const pieces = await refsOf(one, first, ["shared", "own"]);
        if (pieces.length !== (items.length > 0 ? 2 : 0) || (items.length > 0 && !session))
          faults.push({ round, items, pieces });
      }
      t.strictSame(faults, []);
    });
  }
}
