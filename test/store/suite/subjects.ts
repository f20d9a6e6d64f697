import { allPages, APP, append, change, claim } from "../fixtures.ts";

export async function subjects(t, store) {
  const values = (entries) => entries.map(({ kind, key, json }) => `${kind} ${key}=${json}`);
  await change(store, "ada", "profile", "0", { kind: "state", newId: "A" });
  await change(store, "ada", "b", "1");
  await change(store, "ada", "a", "2");
  await change(store, "ada", "b", "3", { now: 7 });
  await change(store, "ada", "a", undefined);

  await t.test("reads the entries as they stood at any revision", async (t) => {
    t.strictSame(await store.subjects.read(APP, "ada"), { id: "A", revision: 5 });
    t.strictSame(values(await store.subjects.readEntries("A", 1)), ["state profile=0"]);
    t.strictSame(values(await store.subjects.readEntries("A", 3)), [
      "memory a=2",
      "memory b=1",
      "state profile=0",
    ]);
    t.strictSame(values(await store.subjects.readEntries("A", 5)), ["memory b=3", "state profile=0"]);
    t.strictSame(await store.subjects.readEntry("A", "memory", "b"), {
      kind: "memory",
      key: "b",
      json: "3",
      revision: 4,
      updatedAt: 7,
    });
    t.equal(await store.subjects.readEntry("A", "memory", "a"), undefined);
  });

  await t.test("sources carry the entries only when the caller's are out of date", async (t) => {
    const entries = async (haveSubject) =>
      (await store.turns.readSources({ app: APP, subject: "ada", tokens: 0, haveSubject })).entries;
    t.strictSame(values(await entries(undefined)), ["memory b=3", "state profile=0"]);
    const since = { app: APP, subject: "ada", tokens: 0, haveSubject: { id: "A", revision: 4 } };
    t.match(await store.turns.readSources(since), { entries: undefined, changes: { length: 1 } });
    t.equal((await entries({ id: "erased", revision: 5 })).length, 2);
    t.equal(await entries({ id: "A", revision: 5 }), undefined);
  });

  await t.test("a refused change leaves no trace", async (t) => {
    t.equal(await change(store, "nobody", "a", undefined, { claim: claim("k") }), "missing");
    t.equal(await store.subjects.read(APP, "nobody"), undefined);
    t.equal(await change(store, "ada", "a", "9", { mustExist: true }), "missing");
    t.equal(await change(store, "ada", "c", "9", { most: 1 }), "full");
    t.equal(await change(store, "ada", "b", "4", { most: 1, claim: claim("k") }), "written");
    t.equal(await change(store, "ada", "b", "5", { claim: claim("k") }), "claimed");
    t.equal((await store.subjects.read(APP, "ada")).revision, 6);
  });

  await t.test("pages a subject's entries and sessions", async (t) => {
    for (const key of ["d", "c"]) await change(store, "ada", key, "1");
    const entries = await allPages((page) => store.subjects.listEntries("A", "memory", page));
    t.strictSame(values(entries), ["memory b=4", "memory c=1", "memory d=1"]);
    for (const session of ["z", "x", "y"]) await append(store, session, [], { subject: "ada" });
    await append(store, "w", [], { subject: "bob" });
    t.strictSame(await allPages((page) => store.subjects.listSessions(APP, "ada", page)), ["x", "y", "z"]);
  });
}
