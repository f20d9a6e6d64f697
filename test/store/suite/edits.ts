import fc from "fast-check";
import { allPages, APP, append, edit, finish, message, open } from "../fixtures.ts";

const texts = (messages) => messages.map(({ json }) => JSON.parse(json));

export async function edits(t, store) {
  await t.test("a session reads as it stood after any number of edits", async (t) => {
    const changes = fc.sample(fc.noBias(fc.tuple(fc.boolean(), fc.nat(99), fc.nat(70))), {
      seed: 3,
      numRuns: 16,
    });
    await append(store, "s", [message("first")], { newId: "S" });
    const states = [["first"]];
    const replaced = [];
    for (const [round, [isEdit, percent, count]] of changes.entries()) {
      const added = Array.from({ length: count + 1 }, (_, n) => `${round}.${n}`);
      const messages = added.map((text) => message(text));
      const now = states.at(-1);
      if (!isEdit) {
        await append(store, "s", messages);
        now.push(...added);
        continue;
      }
      const afterSeq = Math.floor((now.length * percent) / 100);
      await edit(store, { session: "s" }, afterSeq, messages);
      replaced.push(...now.slice(afterSeq));
      states.push([...now.slice(0, afterSeq), ...added]);
    }
    t.ok(states.length > 4);

    for (const [edits, state] of states.entries()) {
      t.strictSame(texts(await store.sessions.listMessages("S", 0, state.length, edits)), state);
      for (const reach of [1, 3, 100]) {
        t.strictSame(
          texts(await store.sessions.readTail("S", state.length, 10 * reach, edits)),
          state.slice(-reach),
        );
      }
    }
    t.strictSame(texts(await store.sessions.listMessages("S", 0, 9999)), states.at(-1));
    t.strictSame(texts(await allPages((page) => store.sessions.listReplaced("S", page), 50)), replaced);
  });

  await t.test("a copy of the same length is read again after an edit", async (t) => {
    await append(store, "same", [message("a"), message("b")], { newId: "SAME" });
    await store.sessions.putSummary("SAME", '"of a"', 1);
    const { id } = await edit(store, { session: "same" }, 1, [message("c")]);
    const have = { sessionId: "SAME", length: 2, summaryRevision: 1 };
    const read = (edits) =>
      store.turns.readSources({ app: APP, session: "same", tokens: 99, have: { ...have, edits } });
    t.match(await read(0), { session: { edits: 1 }, summary: { json: '"of a"' } });
    t.strictSame(texts((await read(0)).messages), ["a", "c"]);
    t.strictSame((await read(1)).messages, []);
    t.match((await store.turns.readEnds(id)).finish, { lastSeq: 2, edits: 1 });
    t.match(await store.sessions.listMessages("SAME", 1, 1), [{ turnId: id }]);
  });

  await t.test("of two edits, the second is refused although the length is as it was", async (t) => {
    await append(store, "race", [message("a"), message("b")], { newId: "RACE" });
    const heads = [await open(store, { session: "race" }), await open(store, { session: "race" })];
    const write = { ifLength: 2, ifEdits: 0, edit: { afterSeq: 1, summaryRevision: 0, keepsSummary: true } };
    const outcomes = await Promise.all(
      heads.map(({ id }) => finish(store, id, { ...write, messages: [message(id)] })),
    );
    t.strictSame(
      outcomes.filter((outcome) => outcome !== "grown"),
      [{ lastSeq: 2 }],
    );
    t.strictSame(texts(await store.sessions.listMessages("RACE", 0, 9)), [
      "a",
      heads[1 - outcomes.indexOf("grown")].id,
    ]);
  });

  await t.test("an edit can end a summary, and refuses one that covers what it replaced", async (t) => {
    await append(store, "sum", [message("a"), message("b"), message("c")], { newId: "SUM" });
    await store.sessions.putSummary("SUM", '"all"', 1);
    const stale = { edit: { afterSeq: 1, summaryRevision: 0, keepsSummary: true } };
    t.equal(await finish(store, (await open(store, { session: "sum" })).id, stale), "stale");
    await edit(store, { session: "sum" }, 1, [message("d")], { keepsSummary: false });
    t.equal((await store.sessions.read(APP, "sum")).summaryRevision, 0);
    t.equal((await store.sessions.readSummary("SUM", 1)).json, '"all"');

    const put = (basis) => store.sessions.putSummary("SUM", '"new"', 1, basis);
    t.equal(await put({ edits: 0, throughSeq: 2 }), undefined);
    t.equal(await put({ edits: 0, throughSeq: 1, summaryRevision: 1 }), undefined);
    t.equal(await put({ edits: 0, throughSeq: 1, summaryRevision: 0 }), 2);
  });

  await t.test("a fork needs a new name and its source, and keeps its messages' times", async (t) => {
    const copies = [{ ...message("a"), createdAt: 7, turnId: "T" }, message("undated")];
    const fork = (name, sourceId) =>
      append(store, name, copies, { newId: "F", fork: { sourceId, summary: '"s"' } });
    t.strictSame(
      [await fork("s", "S"), await fork("f", "gone"), await fork("f", "S")],
      ["taken", "stale", { lastSeq: 2 }],
    );
    t.strictSame(await store.sessions.listMessages("F", 0, 9), [
      { seq: 1, ...copies[0] },
      { seq: 2, ...copies[1] },
    ]);
    t.strictSame(await store.sessions.readSummary("F", 1), { revision: 1, json: '"s"' });
  });

  await t.test("replaced messages go with their session", async (t) => {
    await store.sessions.delete(APP, "s");
    t.strictSame(await store.sessions.listMessages("S", 0, 9999, 0), []);
  });

  await t.test("a turn that is aside is not its session's last window", async (t) => {
    const { id } = await open(store, { session: "aside" });
    const aside = await open(store, { session: "aside", aside: true }, { at: 2 });
    t.equal((await store.turns.readSources({ app: APP, session: "aside", tokens: 0 })).lastWindow.turnId, id);
    t.equal((await store.turns.readEnds(aside.id)).aside, true);
  });
}
