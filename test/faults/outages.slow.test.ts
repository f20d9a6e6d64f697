import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import pg from "pg";
import t from "tap";
import { newStore } from "../stress/rig/command.ts";
import { Random } from "../stress/rig/random.ts";
import { launch } from "../stress/rig/server.ts";
import { needs } from "../support/needs.ts";
import { needsPostgres } from "../support/postgres.ts";

t.setTimeout(600_000);

const MESSAGES = "/apps/default/sessions/s/messages";
const UNAVAILABLE = {
  status: 503,
  headers: { "retry-after": /^\d+$/ },
  body: { defect: "store-unavailable" },
};
const random = new Random(1);

async function start(t, store, env) {
  const db = await newStore(store);
  const server = await launch({ db, env, source: true });
  t.teardown(() => server.kill());
  await server.must("PUT", "/apps/default", {});
  return { ...server, db };
}

function open(t, { url }, text) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
  t.teardown(() => socket.destroy());
  return new Promise((resolve) => socket.write(text, () => resolve(socket)));
}

async function untilMetric(server, pattern) {
  while (!pattern.test((await server.send("GET", "/metrics")).text)) await sleep(10);
}

const needsPrlimit = needs(spawnSync("prlimit", ["--version"]).status === 0, "prlimit (util-linux)");

t.test("a disk with no room refuses writes whole, serves reads, and recovers", needsPrlimit, async (t) => {
  const server = await start(t, "sqlite");
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const { id } = await server.must("POST", "/turns", { session: "s", brief: "Hi" });
  limitFiles(1_500_000);

  const append = () => server.send("POST", MESSAGES, { messages: random.conversation(100, 100) });
  let appends = 0;
  let answer;
  while ((answer = await append()).status < 300 && appends < 200) appends++;
  t.match(answer, UNAVAILABLE);
  t.match(answer.body.detail, /disk/);
  const reply = { messages: [{ role: "assistant", content: random.prose(100_000) }] };
  t.match(await server.send("POST", `/turns/${id}/finish`, reply), UNAVAILABLE);
  t.equal((await server.list(MESSAGES)).length, 100 * appends);
  t.equal((await server.must("GET", `/turns/${id}`)).finish, undefined);

  limitFiles("unlimited");
  t.match(await server.must("POST", `/turns/${id}/finish`, reply), { lastSeq: 100 * appends + 2 });
  const file = new Sqlite(server.db, { readonly: true });
  t.equal(file.pragma("integrity_check", { simple: true }), "ok");
  file.close();
});

t.test("a disk that fills in the middle of a long write leaves none of it", needsPrlimit, async (t) => {
  const server = await start(t, "sqlite");
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const file = new Sqlite(server.db, { readonly: true });
  t.teardown(() => file.close());
  const rows = () => file.prepare("select count(*) from messages").pluck().get();
  const append = (count) => server.send("POST", MESSAGES, { messages: random.conversation(count, 10) });
  await append(2);

  limitFiles(7_000_000);
  t.match(await append(60_000), UNAVAILABLE);
  t.ok(rows() > 2, "some of its parts had been written");
  t.equal((await server.list(MESSAGES)).length, 2);

  limitFiles("unlimited");
  t.match((await append(2)).body, { lastSeq: 4 });
  t.equal(rows(), 4);
});

/** Each takes a lock that keeps turns from being written, and answers a function that gives it up. */
const LOCKS = {
  async sqlite(db) {
    const other = new Sqlite(db).exec("begin immediate");
    return () => other.close();
  },
  async postgres(db) {
    const other = new pg.Client(db);
    await other.connect();
    await other.query("begin; lock table mullion.turns, mullion.messages in exclusive mode");
    return () => other.end();
  },
};

for (const [store, options] of Object.entries({ sqlite: {}, postgres: needsPostgres() })) {
  t.test(`locked, ${store} refuses writes, serves reads, and recovers`, options, async (t) => {
    const server = await start(t, store);
    const open = () => server.send("POST", "/turns", { brief: "Hi" }, { "idempotency-key": "once" });
    const unlock = await LOCKS[store](server.db);
    t.match(await open(), UNAVAILABLE);
    t.strictSame(await server.list("/turns"), []);
    t.equal((await server.send("POST", "/turns", { brief: "Hi", dryRun: true })).status, 200);

    await unlock();
    t.equal((await open()).status, 201);
    t.equal((await server.list("/turns")).length, 1);
  });
}

t.test("a client that hangs up and asks again has its messages stored once", async (t) => {
  const server = await start(t, "sqlite");
  const body = JSON.stringify({ messages: random.conversation(2000, 20) });
  const head =
    `POST ${MESSAGES} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n` +
    `Idempotency-Key: once\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n`;
  for (const sent of [body.slice(0, 100_000), body]) (await open(t, server, head + sent)).destroy();

  const answer = await server.send("POST", MESSAGES, body, { "idempotency-key": "once" });
  t.strictSame(answer.body, { appended: 2000, lastSeq: 2000 });
  // The request that asks is in flight too.
  await untilMetric(server, /^mullion_requests_in_flight 1$/m);
  t.equal((await server.list(MESSAGES)).length, 2000);
  t.equal(server.errors(), "");
});

t.test("a reader that stops during an export holds up no erasure, and is cut off", async (t) => {
  const server = await start(t, "sqlite", { MULLION_MAX_TRANSFER_MS: "3s" });
  const messages = Array(10).fill({ role: "user", content: "word ".repeat(20_000) });
  for (let part = 0; part < 20; part++) await server.must("POST", MESSAGES, { subject: "ada", messages });
  const path = "/apps/default/subjects/ada";
  const reader = await open(t, server, `GET ${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  await once(reader, "readable");

  t.equal((await server.send("POST", "/turns", { brief: "Hi" })).status, 201);
  t.equal((await server.send("DELETE", path)).status, 204);
  await untilMetric(server, /^mullion_requests_in_flight 1$/m);
  let end = "";
  reader.on("data", (chunk) => (end = (end + chunk).slice(-5)));
  await new Promise((resolve) => reader.on("close", resolve));
  t.not(end, "0\r\n\r\n", "what it got does not pass for a whole export");
});
