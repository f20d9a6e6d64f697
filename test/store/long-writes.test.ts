import { copyFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import t from "tap";
import { copyStore } from "../../src/store/copy.ts";
import { openStore } from "../../src/store/index.ts";
import { expireSession } from "../../src/store/sql/expiry.ts";
import { sqlStore } from "../../src/store/sql/sql-store.ts";
import { runWrite } from "../../src/store/sql/writes.ts";
import { Connection } from "../../src/store/sqlite/connection.ts";
import { WriteQueue } from "../../src/store/sqlite/write-queue.ts";
import { needsPostgres, runSql, startPostgres } from "../support/postgres.ts";
import {
  APP,
  append,
  change,
  claim,
  finish,
  leaf,
  message,
  newFile,
  open,
  turnWrite,
  windowWrite,
} from "./fixtures.ts";

t.setTimeout(300_000);

const many = (length, item) => Array.from({ length }, (_, index) => item(index));
const MESSAGES = many(1100, (index) => message(index));
const PIECES = many(4, (index) => ({ ref: `large${index}`, json: JSON.stringify("x".repeat(300_000)) }));
const ADA = { session: "s", subject: "ada" };

const FILLED = newFile();
const heads = {};
{
  const store = await openStore(FILLED);
  for (const [session, subject] of [
    ["s", "ada"],
    ["second", "ada"],
    ["other", "bob"],
  ]) {
    await append(store, session, MESSAGES.slice(0, 9), { subject, newId: session.toUpperCase() });
    await store.sessions.putSummary(session.toUpperCase(), '"summary"', 1);
    for (const key of many(3, String)) await change(store, subject, key, "1");
    await open(store, { session, subject, tags: { k: "v" } }, { pieces: many(5, (n) => leaf(`kept${n}`)) });
  }
  heads.inSession = await open(store, ADA, { pieces: many(5, (n) => leaf(`own${n}`)) });
  await store.turns.step(heads.inSession.id, windowWrite(1, { pieces: [leaf("stepped")] }));
  heads.alone = await open(store, { subject: "ada" }, { pieces: many(9, (n) => leaf(`own${n}`)) });
  await append(store, "idle", MESSAGES.slice(0, 9), { subject: "ada", newId: "IDLE", now: 0 });
  await store.close();
}

const opening = (names) => async (store) =>
  store.turns.open(
    await turnWrite(
      store,
      { id: "new", ...names },
      { pieces: [...PIECES, leaf("kept0")], claim: claim("k") },
    ).then((write) =>
      write.epoch === undefined && names.session
        ? { ...write, head: { ...write.head, sessionId: "NEW" } }
        : write,
    ),
  );

const ADDITIONS = {
  "an import": (store) => append(store, "new", MESSAGES, { subject: "ada", newId: "NEW", claim: claim("k") }),
  "an append": (store) => append(store, "s", MESSAGES, { subject: "ada", claim: claim("k") }),
  "a finish": (store) => finish(store, heads.inSession.id, { step: 1, messages: MESSAGES }),
  "a window in a session": opening(ADA),
  "a window in a new session": opening({ ...ADA, session: "new" }),
  "a window with no session": opening({ subject: "ada" }),
  "a step in a session": (store) => store.turns.step(heads.inSession.id, windowWrite(2, { pieces: PIECES })),
  "a step with no session": (store) => store.turns.step(heads.alone.id, windowWrite(1, { pieces: PIECES })),
};
const REMOVALS = {
  "an erasure": (store) => store.subjects.erase(APP, "ada"),
  "a session's deletion": (store) => store.sessions.delete(APP, "s"),
  "a session's expiry": (store) => store.write(expireSession, { id: "IDLE", before: 1 }),
  "the deletion of a turn in a session": (store) => store.turns.delete(heads.inSession.id),
  "the deletion of a turn with no session": (store) => store.turns.delete(heads.alone.id),
};

function copyOf(file) {
  const copy = newFile();
  copyFileSync(file, copy);
  return copy;
}

/** A store whose writes pause wherever they may, and go on only when the test says so. */
function stepped(t, file = copyOf(FILLED), timing = {}) {
  const handle = new Sqlite(file);
  handle.pragma("synchronous = off");
  t.teardown(() => handle.close());
  const connection = new Connection(handle);
  const queue = new WriteQueue(connection, { sliceMs: 0, leaseMs: 0, patienceMs: 60_000, ...timing });
  const settled = (start) =>
    new Promise((resolve, reject) =>
      start((result) => ("error" in result ? reject(result.error) : resolve(result.output))),
    );
  const write = ({ name }, input) =>
    settled((settle) => queue.add((tx) => runWrite(tx, name, input), settle));
  const store = {
    ...sqlStore({ run: async (queries) => connection.read(queries), write, scrub() {} }),
    write,
  };
  const notes = () => handle.prepare("select count(*) from unfinished_writes").pluck().get();

  /** Starts a call and commits its first part. `state.done` tells whether it has settled. */
  async function start(call) {
    const state = { done: false };
    state.result = call(store).finally(() => (state.done = true));
    state.result.catch(() => {});
    await sleep(0);
    await queue.commitWaiting();
    await sleep(0);
    return state;
  }
  async function complete(state) {
    while (!state.done) {
      await queue.commitWaiting();
      await queue.commitPart();
      await new Promise(setImmediate);
    }
    return state.result;
  }
  const run = async (call) => complete(await start(call));
  const recover = () => run(() => settled((settle) => queue.recoverAll(settle)));
  return { file, handle, queue, store, notes, start, complete, run, recover };
}

/** Every row. A session's epoch may grow at any time. */
function contentOf(handle) {
  const tables = handle.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
  const rowsOf = (table) => handle.prepare(`select * from ${table}`).all();
  const line = (table, row) =>
    `${table} ${JSON.stringify({ ...row, epoch: row.epoch >= 0, json: row.json?.slice(0, 99) })}`;
  return tables.flatMap((table) => rowsOf(table).map((row) => line(table, row))).sort();
}

async function readersSee(store) {
  const sources = (session) => store.turns.readSources({ app: APP, session, tokens: 1e9 });
  return [
    await sources("s"),
    await sources("new"),
    await store.sessions.listMessages("S", 0, 9999),
    await store.sessions.listMessages("NEW", 0, 9999),
    await store.sessions.readTail("S", 9999, 30),
    await store.turns.readSources({ app: APP, session: "s", tokens: 460 }),
    await store.turns.list({ limit: 99 }),
    await store.readClaim(APP, "k", 1),
  ];
}

for (const [name, call] of Object.entries({ ...ADDITIONS, ...REMOVALS })) {
  const isAddition = name in ADDITIONS;
  t.test(`${name} that is cut off at any pause is ${isAddition ? "undone" : "completed"}`, async (t) => {
    const whole = stepped(t, undefined, { sliceMs: Infinity });
    const before = { content: contentOf(whole.handle), seen: await readersSee(whole.store) };
    const result = await whole.run(call);
    const after = contentOf(whole.handle);
    t.notSame(after, before.content);

    const rig = stepped(t);
    const state = await rig.start(call);
    let pauses = 0;
    for (; rig.notes() > 0; pauses++, await rig.queue.commitPart()) {
      if (isAddition) t.strictSame(await readersSee(rig.store), before.seen, "readers see none of it");
      const snapshot = newFile();
      rig.handle.prepare("vacuum into ?").run(snapshot);
      const restarted = stepped(t, snapshot);
      await restarted.recover();
      t.strictSame(contentOf(restarted.handle), isAddition ? before.content : after, `pause ${pauses}`);
    }
    t.ok(pauses >= 2, `it paused ${pauses} times`);
    t.strictSame(await state.result, result);
    t.strictSame(contentOf(rig.handle), after, "left alone, it ends as it would in one commit");
  });

  t.test(`${name} lets other writes through, and holds up an erasure of its subject`, async (t) => {
    const rig = stepped(t);
    const long = await rig.start(call);
    const other = await rig.start((store) => append(store, "other", [message("a")], { subject: "bob" }));
    const erasure = await rig.start((store) => store.subjects.erase(APP, "ada"));
    t.strictSame([long.done, other.done, erasure.done, rig.notes()], [false, true, false, 1]);
    await rig.complete(erasure);
    t.ok(long.done);

    const expected = stepped(t, undefined, { sliceMs: Infinity });
    await expected.run((store) => append(store, "other", [message("a")], { subject: "bob" }));
    await expected.run((store) => store.subjects.erase(APP, "ada"));
    // These hold nothing of the subject, and outlive it.
    const dataOf = (handle) => contentOf(handle).filter((row) => !/^(claims|untallied) /.test(row));
    t.strictSame(dataOf(rig.handle), dataOf(expected.handle));
  });
}

t.test("an edit that is cut off at any pause leaves the conversation before it or after it", async (t) => {
  const edit = { afterSeq: 2, summaryRevision: 1, keepsSummary: true };
  const call = (store) =>
    finish(store, heads.inSession.id, { step: 1, messages: [message("new", 500)], edit });
  const stateOf = async ({ handle, store }) => ({
    content: contentOf(handle),
    seen: await readersSee(store),
  });
  const whole = stepped(t, undefined, { sliceMs: Infinity });
  const states = [await stateOf(whole)];
  await whole.run(call);
  states.push(await stateOf(whole));

  const rig = stepped(t);
  const reached = new Set();
  for (await rig.start(call); rig.notes() > 0; await rig.queue.commitPart()) {
    const { edits } = await rig.store.sessions.read(APP, "s");
    reached.add(edits);
    t.strictSame(await readersSee(rig.store), states[edits].seen);
    const snapshot = newFile();
    rig.handle.prepare("vacuum into ?").run(snapshot);
    const restarted = stepped(t, snapshot);
    await restarted.recover();
    t.strictSame(contentOf(restarted.handle), states[edits].content);
  }
  t.strictSame([...reached], [0, 1]);
});

t.test("a write to a subject that is being erased lands afterwards, and stays", async (t) => {
  const rig = stepped(t);
  await rig.start(REMOVALS["an erasure"]);
  t.strictSame(await rig.run((store) => append(store, "s", [message("a")], { subject: "ada" })), {
    lastSeq: 1,
  });
  t.strictSame(await rig.store.subjects.listSessions(APP, "ada", { limit: 9 }), { items: ["s"] });
});

t.test("a write does not wait without end for a long one", async (t) => {
  const rig = stepped(t, undefined, { patienceMs: 20 });
  const erasure = await rig.start(REMOVALS["an erasure"]);
  const small = await rig.start((store) => append(store, "s", [message("a")], { subject: "ada" }));
  while (!small.done) await sleep(10).then(() => rig.queue.commitWaiting());
  await t.rejects(small.result, { defect: "store-unavailable" });
  await t.resolves(rig.complete(erasure));
});

t.test("a session that is being removed is whole or has no messages", async (t) => {
  const rig = stepped(t);
  const lengths = new Set();
  for (await rig.start(REMOVALS["an erasure"]); rig.notes() > 0; await rig.queue.commitPart()) {
    lengths.add((await rig.store.sessions.listMessages("S", 0, 99)).length);
    lengths.add((await rig.store.sessions.readTail("S", 9, 1e9)).length);
  }
  t.strictSame([...lengths], [9, 0]);
});

t.test("a retry waits for the long write that has its idempotency key", async (t) => {
  const rig = stepped(t);
  await rig.start(ADDITIONS["an append"]);
  t.equal(
    await rig.run((store) => append(store, "elsewhere", [message("a")], { claim: claim("k") })),
    "claimed",
  );
});

t.test("a large window that is refused stages nothing", async (t) => {
  const rig = stepped(t);
  await rig.run((store) => append(store, "x", [], { claim: claim("k") }));
  const before = contentOf(rig.handle);
  t.equal(await rig.run(ADDITIONS["a window in a session"]), "claimed");
  const write = await turnWrite(rig.store, ADA, { pieces: PIECES });
  t.equal(await rig.run((store) => store.turns.open({ ...write, epoch: 7 })), "stale");
  t.strictSame(contentOf(rig.handle), before);
});

t.test("a long write that fails is undone before its session is used again", async (t) => {
  const rig = stepped(t);
  const broken = [...MESSAGES, { ...message(""), json: { length: 1 } }];
  await t.rejects(rig.run((store) => append(store, "s", broken, { subject: "ada" })));
  t.equal(rig.notes(), 1);
  t.strictSame(await rig.run((store) => append(store, "s", [message("a")], { subject: "ada" })), {
    lastSeq: 10,
  });
  t.equal(rig.handle.prepare("select max(seq) from messages").pluck().get(), 10);
});

t.test("writes are refused, not kept waiting, while a recovery keeps failing", async (t) => {
  const cutOff = stepped(t);
  await cutOff.start(ADDITIONS["an append"]);
  cutOff.handle.exec("create trigger fail before delete on messages begin select raise(abort, 'no'); end");
  const rig = stepped(t, cutOff.file, { leaseMs: 120, patienceMs: 300 });
  const small = (store) => append(store, "s", [message("a")], { subject: "ada" });
  await t.rejects(rig.run(small), { defect: "store-unavailable" });
  rig.handle.exec("drop trigger fail");
  t.strictSame(await stepped(t, cutOff.file).run(small), { lastSeq: 10 });
});

t.test("another process leaves a live write alone, and one that it takes over cannot go on", async (t) => {
  const first = stepped(t);
  const long = await first.start(REMOVALS["an erasure"]);
  const small = (store) => append(store, "s", [message("a")], { subject: "ada" });

  const patient = stepped(t, first.file, { leaseMs: 60_000, patienceMs: 0 });
  await t.rejects(patient.run(small), { defect: "store-unavailable" });
  await first.queue.commitPart();
  t.notOk(long.done);

  t.strictSame(await stepped(t, first.file).run(small), { lastSeq: 1 });
  await t.rejects(first.complete(long), { defect: "store-unavailable" });
  t.match(await first.store.sessions.read(APP, "s"), { length: 1 });
});

t.test("a store is recovered before it opens", async (t) => {
  const rig = stepped(t);
  await rig.start(REMOVALS["an erasure"]);
  const store = await openStore(rig.file);
  t.teardown(() => store.close());
  t.equal(rig.notes(), 0);
  t.strictSame(await store.turns.list({ subject: "ada", limit: 9 }), { items: [] });
});

t.test("a copy that catches a long write between its parts leaves it out", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  const rig = stepped(t);
  await rig.start(ADDITIONS["an append"]);
  // The write shows that it is alive, and never ends.
  const alive = setInterval(
    () =>
      rig.handle
        .prepare("update unfinished_writes set id = hex(randomblob(8)), touched_at = ?")
        .run(Date.now()),
    10,
  );
  t.teardown(() => clearInterval(alive));
  await copyStore(rig.file, server.url);
  t.equal(rig.notes(), 1);
  t.strictSame(await runSql(server.url, "select max(seq)::int as seq from mullion.messages"), [{ seq: 9 }]);
});
