import { APP, append, claim, message } from "../fixtures.ts";

const seqs = (messages) => messages.map(({ seq }) => seq);

export async function sessions(t, store) {
  const sources = (more) => store.turns.readSources({ app: APP, session: "s", tokens: 1000, ...more });
  await append(store, "s", [message("a"), message("b"), message("c")], { subject: "ada", newId: "S" });

  await t.test("numbers messages from 1, across appends", async (t) => {
    t.strictSame(await append(store, "s", [message("d"), message("e")], { subject: "ada" }), { lastSeq: 5 });
    t.strictSame(await store.sessions.read(APP, "s"), {
      id: "S",
      subject: "ada",
      length: 5,
      summaryRevision: 0,
      epoch: 0,
      edits: 0,
      name: "s",
      activeAt: 1,
    });
    t.strictSame(await store.sessions.listMessages("S", 2, 2), [
      { seq: 3, ...message("c"), createdAt: 1 },
      { seq: 4, ...message("d"), createdAt: 1 },
    ]);
    t.equal(await store.sessions.read("other", "s"), undefined);
  });

  await t.test("refuses an append by another subject, or by none", async (t) => {
    t.equal(await append(store, "s", [message("x")], { subject: "bob" }), "not-owner");
    t.equal(await append(store, "s", [message("x")]), "not-owner");
    t.equal((await store.sessions.read(APP, "s")).length, 5);
  });

  await t.test("a tail reaches back as far as asked, and has at least one message", async (t) => {
    const tail = async (through, tokens) => seqs(await store.sessions.readTail("S", through, tokens));
    t.strictSame(await tail(5, 20), [4, 5]);
    t.strictSame(await tail(5, 20.5), [3, 4, 5]);
    t.strictSame(await tail(3, 0), [3]);
    t.strictSame(await tail(99, 1), [5]);
    t.strictSame(await tail(2, Infinity), [1, 2]);
    t.strictSame(await tail(0, 10), []);
  });

  await t.test("sources leave out what the caller has, and never reach back past their tokens", async (t) => {
    const read = async (tokens, length, sessionId = "S") =>
      seqs((await sources({ tokens, have: { sessionId, length, summaryRevision: 0 } })).messages);
    t.strictSame(await read(1000, 3), [4, 5]);
    t.strictSame(await read(1000, 5), []);
    t.strictSame(await read(20, 1), [4, 5]);
    t.strictSame(await read(30, 5, "deleted"), [3, 4, 5]);
    t.strictSame(await read(0, 1), []);
    t.same(await sources({ session: "unknown" }), { messages: [] });
  });

  await t.test("keeps each revision of a summary", async (t) => {
    t.strictSame(
      [await store.sessions.putSummary("S", '"one"', 1), await store.sessions.putSummary("S", '"two"', 2)],
      [1, 2],
    );
    t.strictSame(await store.sessions.readSummary("S", 1), { revision: 1, json: '"one"' });
    t.strictSame((await sources()).summary, { revision: 2, json: '"two"' });
    t.equal((await sources({ have: { sessionId: "S", length: 5, summaryRevision: 2 } })).summary, undefined);
    t.equal(await store.sessions.putSummary("gone", '"x"', 1), undefined);
  });

  await t.test("a claim stops a second append until its day is over", async (t) => {
    const again = (now) => append(store, "claimed", [message("a")], { claim: claim("k"), now });
    t.strictSame([await again(1), await again(999)], [{ lastSeq: 1 }, "claimed"]);
    t.strictSame(await store.readClaim(APP, "k", 999), { ...claim("k"), resultId: "1" });
    t.equal(await store.readClaim("other", "k", 999), undefined);
    t.equal(await store.readClaim(APP, "k", 1000), undefined);
    t.strictSame(await again(1000), { lastSeq: 2 });
  });

  await t.test("a large import and a small append to its session each stay in one piece", async (t) => {
    const messages = Array.from({ length: 4200 }, (_, index) => message(index));
    const ends = await Promise.all([
      append(store, "taken", messages, { subject: "eve", claim: claim("import") }),
      append(store, "taken", [message("small")], { subject: "eve" }),
    ]);
    const inOrder = ends[1].lastSeq === 1 ? [message("small"), ...messages] : [...messages, message("small")];
    const stored = await store.sessions.listMessages((await store.sessions.read(APP, "taken")).id, 0, 9999);
    t.equal(stored.map(({ json }) => json).join(), inOrder.map(({ json }) => json).join());
    t.equal(await append(store, "repeat", messages, { claim: claim("import") }), "claimed");
    t.equal(await store.sessions.read(APP, "repeat"), undefined);
  });

  await t.test("a large import is whole, or not there at all", async (t) => {
    const messages = Array.from({ length: 2500 }, (_, index) => message(index));
    await t.rejects(append(store, "large", [...messages, { ...message(""), json: null }]));
    t.equal(await store.sessions.read(APP, "large"), undefined);
    await append(store, "large", messages, { newId: "L" });
    const stored = await store.sessions.listMessages("L", 0, 9999);
    t.equal(stored.map(({ json }) => json).join(), messages.map(({ json }) => json).join());
    t.strictSame(seqs(await store.sessions.readTail("L", 1025, 30)), [1023, 1024, 1025]);
  });
}
