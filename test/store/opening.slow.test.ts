import { execFile } from "node:child_process";
import { readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import t from "tap";
import { openStore } from "../../src/store/index.ts";
import { openHandle } from "../../src/store/sqlite/handle.ts";
import { APP, append, message, newFile, open, opened } from "./fixtures.ts";

t.setTimeout(300_000);

function alter(file, statements) {
  const handle = new Sqlite(file);
  handle.exec(statements);
  handle.close();
}

async function refusedUntouched(t, file, reason) {
  const before = readFileSync(file);
  await t.rejects(openStore(file), { message: reason });
  t.ok(readFileSync(file).equals(before), "the file is as it was");
}

const runScript = (script, shell = 'exec "$@"') =>
  promisify(execFile)("sh", [
    "-c",
    shell,
    "sh",
    process.execPath,
    "--import=tsx",
    "--input-type=module",
    "-e",
    `import { openStore } from ${JSON.stringify(import.meta.resolve("../../src/store/index.ts"))}; ${script}`,
  ]);

t.test("a commit waits for the disk, which in WAL mode is not the default", async (t) => {
  const file = newFile();
  await opened(t, file);
  const handle = openHandle(file);
  t.teardown(() => handle.close());
  const FULL = 2;
  t.strictSame(
    ["journal_mode", "synchronous"].map((name) => handle.pragma(name, { simple: true })),
    ["wal", FULL],
  );
});

t.test("refuses a store from a newer release", async (t) => {
  const file = newFile();
  await (await openStore(file)).close();
  alter(file, "update mullion_format set version = version + 1");
  await refusedUntouched(t, file, /A newer release wrote it .* Upgrade Mullion/);
});

t.test("refuses a file that is not Mullion's", async (t) => {
  const [database, text] = [newFile(), newFile()];
  alter(database, "create table sessions (id text)");
  await refusedUntouched(t, database, /tables that are not Mullion's/);
  writeFileSync(text, "Dear diary, today I gave the wrong path.\n");
  await refusedUntouched(t, text, /not a SQLite database/);
});

t.test("refuses a URL of another kind, and does not repeat its password", (t) =>
  t.rejects(openStore("mysql://me:secret@127.0.0.1/app"), {
    message:
      "Cannot open the store mysql://127.0.0.1/app: Give the path of a SQLite file, or a postgres:// URL.",
  }),
);

t.test("two that open a new file together both get it", async (t) => {
  const file = newFile();
  const [one, other] = await Promise.all([opened(t, file), opened(t, file)]);
  const { id } = await open(one);
  t.equal((await other.turns.readEnds(id)).id, id);
});

t.test("a store says where it was made, and only then", async (t) => {
  const file = newFile();
  t.equal((await opened(t, file)).madeAt, realpathSync(file));
  t.strictSame([(await opened(t, file)).madeAt, (await opened(t)).madeAt], [undefined, undefined]);
});

t.test("a file that is removed or replaced takes no more writes, and fails the probe", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  const isRefused = async () => {
    await t.rejects(store.ping(), { defect: "store-unavailable", detail: /removed or replaced/ });
    await t.rejects(append(store, "s", [message("a")]), { defect: "store-unavailable" });
  };
  renameSync(file, `${file}.moved`);
  await isRefused();
  writeFileSync(file, "");
  await isRefused();
  renameSync(`${file}.moved`, file);
  t.strictSame(await append(store, "s", [message("a")]), { lastSeq: 1 });
  rmSync(`${file}-wal`);
  await isRefused();
  t.equal((await store.sessions.read(APP, "s")).length, 1, "what it holds can still be read");
});

t.test("closing completes the writes under way, and refuses later calls", async (t) => {
  const file = newFile();
  const store = await openStore(file);
  const [written] = await Promise.all([append(store, "s", [message("a")]), store.close()]);
  t.strictSame(written, { lastSeq: 1 });
  await t.rejects(store.ping(), { defect: "store-unavailable" });
  await t.rejects(append(store, "s", []), { defect: "store-unavailable" });
  t.equal((await (await opened(t, file)).sessions.read(APP, "s")).length, 1);
});

t.test("closing completes a long write that is still on its way to the writer", async (t) => {
  const file = newFile();
  const store = await openStore(file);
  const writing = append(
    store,
    "s",
    Array.from({ length: 5000 }, (_, index) => message(index)),
  );
  await store.close();
  t.strictSame(await writing, { lastSeq: 5000 });
  t.match(await (await opened(t, file)).sessions.read(APP, "s"), { length: 5000 });
});

t.test("a write that cannot be sent to the writer fails alone", async (t) => {
  const store = await opened(t, newFile());
  const outcomes = await Promise.allSettled([
    append(store, "s", [], { stray() {} }),
    append(store, "s", [message("a")]),
  ]);
  t.match(outcomes, [{ status: "rejected" }, { value: { lastSeq: 1 } }]);
});

t.test("a locked file refuses writes, serves reads meanwhile, and recovers", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  const locker = new Sqlite(file).exec("begin immediate");
  const order = [];
  const write = t
    .rejects(append(store, "s", [message("a")]), { defect: "store-unavailable", detail: /locked/ })
    .then(() => order.push("write"));
  await new Promise((resolve) => setTimeout(resolve, 50));
  await store.ping().then(() => order.push("read"));
  await write;
  t.strictSame(order, ["read", "write"]);
  locker.close();
  t.strictSame(await append(store, "s", [message("a")]), { lastSeq: 1 });
});

t.test("a write with no room is refused alone, and an idle store lets its process end", async (t) => {
  const { stdout } = await runScript(
    `process.on("SIGXFSZ", () => {});
    const store = await openStore(${JSON.stringify(newFile())});
    const append = (size) => store.sessions
      .append({ app: "a", session: "s", newId: "s", now: 1, messages: [{ json: "x".repeat(size), tokens: 1, contentTokens: 1 }] })
      .then(({ lastSeq }) => lastSeq, (error) => error.defect);
    console.log(JSON.stringify([...(await Promise.all([append(1), append(9e6), append(1)])), await append(1)]));`,
    'ulimit -f 4096; exec "$@"',
  );
  t.strictSame(JSON.parse(stdout), [1, "store-unavailable", 2, 3]);
});
