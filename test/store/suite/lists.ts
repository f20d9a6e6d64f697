import { allPages, APP, append, change, finish, message, open, windowWrite } from "../fixtures.ts";

const long = (letter) => letter.repeat(100);

export async function lists(t, store) {
  await t.test("sessions come by their latest activity", async (t) => {
    await append(store, "a", [message("a")], { subject: "ada", now: 1, firstWords: "First" });
    await append(store, "b", [message("b")], { subject: "bob", now: 2, newId: "B" });
    await append(store, "c", [message("c")], { subject: "ada", now: 3 });
    await append(store, "d", [message("d")], { app: "other", subject: "eve", now: 9 });
    await finish(store, (await open(store, { session: "a", subject: "ada" })).id, {
      now: 4,
      firstWords: "Later",
    });
    await store.sessions.setTitle("B", "Named");
    await store.sessions.putSummary("B", '""', 8, { edits: 0, throughSeq: 1, aside: true });

    const list = (subject) => allPages((page) => store.sessions.list(APP, subject, page));
    t.strictSame(
      (await list()).map(({ name, activeAt, title, firstWords }) => [name, activeAt, title ?? firstWords]),
      [
        ["a", 4, "First"],
        ["c", 3, undefined],
        ["b", 2, "Named"],
      ],
    );
    t.strictSame(
      (await list("ada")).map(({ name }) => name),
      ["a", "c"],
    );
  });

  await t.test("subjects come by name, whatever is held of them", async (t) => {
    await change(store, long("m"), "k", "1", { now: 5 });
    await change(store, "bob", "k", "1", { now: 6 });
    await open(store, { subject: long("t") }, { at: 7 });
    await open(store, { app: "other", subject: "carl" });
    await append(store, "e", [], { subject: long("s"), now: 8 });
    t.strictSame(await allPages((page) => store.subjects.list(APP, page)), [
      { name: "ada", sessions: 2, activeAt: 4 },
      { name: "bob", sessions: 1, activeAt: 6 },
      { name: long("m"), sessions: 0, activeAt: 5 },
      { name: long("s"), sessions: 1, activeAt: 8 },
      { name: long("t"), sessions: 0, activeAt: 7 },
    ]);
  });

  await t.test("a turn's steps come by the page, or only its two ends", async (t) => {
    const { id } = await open(store);
    t.equal((await store.turns.readEnds(id)).latest.step, 0);
    for (const step of [1, 2, 3, 4]) await store.turns.step(id, windowWrite(step));
    t.match(await store.turns.readEnds(id), { opening: { step: 0 }, latest: { record: '{"step":4}' } });
    t.strictSame(
      (await store.turns.readSteps(id, 1, 2)).map(({ step }) => step),
      [2, 3],
    );
  });
}
