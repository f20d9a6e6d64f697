import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import t from "tap";
import { copyStore } from "../../src/store/index.ts";
import { needsPostgres, runPostgresTool, startPostgres } from "../support/postgres.ts";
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
  opened,
  windowWrite,
} from "./fixtures.ts";

t.setTimeout(300_000);

const ODD = "nul \0, half \ud800, mark \u0001";
const names = { subject: ODD, session: ODD };

async function fill(store) {
  await store.definitions.put({ app: APP, version: "v1", json: "{}", createdAt: 1 }, "live");
  await store.calibrations.put(APP, "model", "1.1");
  await store.keys.add({ id: "k", hash: "h", app: APP, role: "run", createdAt: 1 });
  for (const json of ["1", "2"]) await change(store, ODD, ODD, json);
  await append(
    store,
    ODD,
    Array.from({ length: 700 }, (_, n) => message(`${ODD} ${n}`)),
    { subject: ODD },
  );
  const head = await open(
    store,
    { ...names, tags: { [ODD]: ODD } },
    { record: ODD, pieces: [leaf("p")], claim: claim("c") },
  );
  await store.turns.step(head.id, windowWrite(1));
  await finish(store, head.id, { step: 1 });
  await store.sessions.putSummary(head.sessionId, ODD, 1);
}

/** Something from every table. */
async function contents(store) {
  const sources = await store.turns.readSources({
    app: APP,
    ...names,
    tokens: 1e6,
    claim: { key: "c", now: 1 },
  });
  const [turn] = (await store.turns.list({ tags: [{ key: ODD, value: ODD }], limit: 9 })).items;
  return JSON.stringify([
    sources,
    await store.turns.readEnds(turn.id),
    await store.turns.readPieces(turn, ["p"]),
    await store.subjects.readEntries(sources.subject.id, 1),
    await store.definitions.listApps({ limit: 9 }),
    await store.definitions.read(APP, "v1"),
    [...(await store.definitions.readLabels(APP)), ...(await store.calibrations.readAll(APP))],
    await store.keys.list(),
  ]);
}

const source = newFile();
const live = await opened(t, source);
await fill(live);
const expected = await contents(live);

await t.test("backs up a file that is in use, with progress, and restores by opening the copy", async (t) => {
  const backup = newFile();
  const progress = [];
  t.equal(await copyStore(source, backup, (step) => progress.push(step)), 718);
  t.strictSame(progress.at(-1), { table: "claims", copied: 718, total: 718 });
  t.ok(progress.filter(({ table }) => table === "messages").length > 1, "in batches");
  t.equal(await contents(await opened(t, backup)), expected);
  await t.rejects(copyStore(source, backup), { message: /already holds apps. Copy into a new file/ });
});

await t.test("SQLite's own VACUUM INTO makes a backup too", async (t) => {
  const backup = newFile();
  const handle = new Sqlite(source, { readonly: true });
  handle.prepare("vacuum into ?").run(backup);
  handle.close();
  t.equal(await contents(await opened(t, backup)), expected);
});

await t.test("a mistyped source creates nothing", async (t) => {
  const [from, to] = [newFile(), newFile()];
  await t.rejects(copyStore(from, to), { message: `There is no store at ${from}.` });
  t.strictSame([from, to].map(existsSync), [false, false]);
});

await t.test("PostgreSQL", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  const url = await server.createDatabase();

  await t.test(
    "a copy that is cut short leaves the target empty, and the command then moves it all",
    async (t) => {
      const interrupt = ({ table }) => {
        if (table === "turns") throw new Error("Cut short.");
      };
      await t.rejects(copyStore(source, url, interrupt), { message: "Cut short." });
      const withPassword = url.replace("postgres@", "postgres:secret@");
      const { stdout, stderr } = await promisify(execFile)(process.execPath, [
        "--import=tsx",
        "src/cli/main.ts",
        "copy",
        source,
        withPassword,
      ]);
      t.equal(stdout, `Copied 718 rows to ${url.replace("postgres@", "")}.\n`);
      t.match(stderr, "100%  718 of 718 rows");
      t.equal(await contents(await opened(t, url)), expected);
    },
  );

  await t.test("pg_dump and pg_restore bring a store back, and it copies to SQLite again", async (t) => {
    const [dump, file, restored] = [newFile(), newFile(), await server.createDatabase()];
    await runPostgresTool("pg_dump", ["--format=custom", "--schema=mullion", `--file=${dump}`, url]);
    await runPostgresTool("pg_restore", ["--no-owner", "--single-transaction", `--dbname=${restored}`, dump]);
    await copyStore(restored, file);
    t.equal(await contents(await opened(t, file)), expected);
    t.strictSame(await append(await opened(t, restored), ODD, [message("next")], { subject: ODD }), {
      lastSeq: 701,
    });
  });
});
