import { connect, createServer } from "node:net";
import pg from "pg";
import t from "tap";
import { openStore } from "../../src/store/index.ts";
import { needsPostgres, runSql, startPostgres } from "../support/postgres.ts";
import { APP, append, change, claim, finish, leaf, message, open, opened, turnWrite } from "./fixtures.ts";

t.setTimeout(300_000);

/** Passes connections on to the server, and counts each time that a client speaks after the server has. */
async function countingProxy(t, port) {
  const counts = { roundTrips: 0 };
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    let answered = true;
    client.on("data", () => {
      if (answered) counts.roundTrips += 1;
      answered = false;
    });
    server.on("data", () => (answered = true));
    for (const socket of [client, server]) socket.on("error", () => {}).setNoDelay();
    client.pipe(server).pipe(client);
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  t.teardown(() => void proxy.close());
  return { counts, port: proxy.address().port };
}

t.test("PostgreSQL", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);

  await t.test("replicas that start together migrate once, beside another program's tables", async (t) => {
    const url = await server.createDatabase();
    await runSql(url, "create table sessions (id int)");
    const replicas = await Promise.all(Array.from({ length: 6 }, () => opened(t, url)));
    t.strictSame(await runSql(url, "select version from mullion.mullion_format"), [{ version: 3 }]);
    const { id } = await open(replicas[0], { session: "s" });
    t.equal((await replicas[5].turns.readEnds(id)).id, id);
  });

  await t.test("refuses a newer store, and a server that could lose or damage text", async (t) => {
    const url = await server.createDatabase();
    await (await openStore(url)).close();
    await runSql(url, "update mullion.mullion_format set version = 99");
    await t.rejects(openStore(url), { message: /A newer release wrote it \(format 99/ });
    t.strictSame(await runSql(url, "select version from mullion.mullion_format"), [{ version: 99 }]);
    await t.rejects(openStore(await server.createDatabase("template template0 encoding 'LATIN1'")), {
      message: /encoding is LATIN1/,
    });
    await t.rejects(openStore(`${url}?options=-c%20synchronous_commit%3Doff`), {
      message: /synchronous_commit is off/,
    });
    await t.rejects(openStore(`${url}_missing`), { message: /_missing" does not exist/ });
  });

  await t.test("a turn is one round trip to read, and one to write, and three to finish", async (t) => {
    const { counts, port } = await countingProxy(t, server.port);
    const store = await opened(t, (await server.createDatabase()).replace(`:${server.port}`, `:${port}`));
    await change(store, "ada", "k", "1");
    const names = { session: "s", subject: "ada", tags: { k: "v" } };
    for (const key of ["with a new session", "with a stored one"]) {
      const write = await turnWrite(store, names, {
        pieces: [leaf(key)],
        refs: [],
        appPieces: [leaf("fixed")],
        claim: claim(key),
      });
      counts.roundTrips = 0;
      await store.turns.readSources({ app: APP, ...names, tokens: 100, claim: { key, now: 1 } });
      t.equal(await store.turns.open(write), "written");
      t.equal(counts.roundTrips, 2, key);
      await finish(store, write.head.id, { messages: [message(key)] });
      t.equal(counts.roundTrips, 5, key);
    }
  });

  await t.test("a lock that is held too long is store-unavailable", async (t) => {
    const url = await server.createDatabase();
    const store = await opened(t, url);
    const locker = new pg.Client(url);
    await locker.connect();
    await locker.query("begin; lock table mullion.messages");
    await t.rejects(append(store, "s", [message("a")]), { defect: "store-unavailable", detail: /locked/ });
    await locker.end();
    t.strictSame(await append(store, "s", [message("a")]), { lastSeq: 1 });
  });

  await t.test(
    "through a crash, callers see store-unavailable and nothing acknowledged is lost",
    async (t) => {
      const store = await opened(t, await server.createDatabase());
      const acknowledged = new Map();
      const writeUntilRefused = async (writer) => {
        for (let n = 0; ; n++) {
          const pair = [message(`${writer}.${n} asks`), message(`${writer}.${n} answers`)];
          const outcome = await append(store, "s", pair).catch((error) => error);
          if (outcome instanceof Error) return outcome.defect;
          acknowledged.set(outcome.lastSeq, pair[1].json);
          if (acknowledged.size === 30) crash.stopped = server.stop("immediate");
        }
      };
      const crash = {};
      t.strictSame(
        await Promise.all([1, 2, 3, 4].map(writeUntilRefused)),
        Array(4).fill("store-unavailable"),
      );
      await crash.stopped;
      await t.rejects(store.ping(), { defect: "store-unavailable" });

      await server.start();
      const { id, length } = await store.sessions.read(APP, "s");
      const stored = await store.sessions.listMessages(id, 0, length);
      t.equal(stored.length % 2, 0);
      t.strictSame(
        [...acknowledged.keys()].map((seq) => stored[seq - 1]?.json),
        [...acknowledged.values()],
      );
      t.strictSame(await append(store, "s", [message("after")]), { lastSeq: length + 1 });
    },
  );
});
