import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, chownSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import t from "tap";
import { openStore } from "../../src/store/index.ts";
import { openDatabase } from "../../src/store/open-database.ts";
import { rowOf } from "../../src/store/sql/database.ts";
import { selectReplacement } from "../../src/store/sql/replaced.ts";
import { rawQuery } from "../../src/store/sql/statement.ts";
import { needs } from "../support/needs.ts";
import { needsPooler, needsPostgres, startPooler, startPostgres } from "../support/postgres.ts";
import { assistant, call, calling, chat, result, startApp, words } from "../support/turns.ts";
import { opened } from "./fixtures.ts";
import { races } from "./suite/races.ts";

t.setTimeout(300_000);

async function serverFor(t) {
  const server = await startPostgres();
  t.teardown(server.close);
  return server;
}

t.test("behind PgBouncer in transaction mode", needsPooler(), async (t) => {
  const server = await serverFor(t);
  const db = await startPooler(t, server, 3);

  await t.test("two replicas serve every turn", async (t) => {
    const replicas = await Promise.all([startApp(t, {}, { db }), startApp(t, {}, { db })]);
    const converse = async (_, n) => {
      const [one, other] = n % 2 ? replicas : replicas.toReversed();
      const turn = await one.open({ session: `s${n % 4}`, subject: "ada" });
      await other.step(turn, [calling(call("c")), result("c", "r")]);
      await one.finish(turn, [assistant("Done.")]);
    };
    await Promise.all(Array.from({ length: 40 }, converse));
    t.equal((await replicas[0].stored("s0")).length, 40);
    await replicas[1].ok("DELETE", "/apps/default/subjects/ada");
    t.strictSame((await replicas[0].ok("GET", "/turns")).items, []);
  });

  await t.test("locks still order writes", async (t) => races(t, await opened(t, db), await opened(t, db)));

  await t.test("statements are prepared only on a direct connection", async (t) => {
    const counts = [];
    for (const url of [db, server.url]) {
      const database = await openDatabase(url);
      await database.hold("read", async (tx) => {
        await tx.run([selectReplacement({ id: "", edits: 0, throughSeq: 0 })]);
        counts.push((await rowOf(tx, rawQuery(sql`select count(*) from pg_prepared_statements`))).count);
      });
      await database.close();
    }
    t.strictSame(counts.map(Boolean), [false, true]);
  });
});

const needsCertificates = {
  ...needsPostgres(),
  ...needs(spawnSync("openssl", ["version"]).status === 0, "openssl"),
};

t.test("a connection that fails says why, and what to do", needsCertificates, async (t) => {
  const server = await serverFor(t);
  const { url, data, account } = server;
  const refused = (db, message) => t.rejects(openStore(db), { defect: "store-unavailable", message });
  await refused(`${url}?sslmode=verify-full`, /does not support SSL.*take sslmode out/);
  await refused(`${url}_missing`, /does not exist.*Create the database/);
  await refused(url.replace("postgres@", "nobody@"), /"nobody" does not exist.*Check the user/);

  const [key, certificate] = [join(data, "server.key"), join(data, "server.crt")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, ...subject],
    { stdio: "ignore" },
  );
  if (account.uid) chownSync(key, account.uid, account.gid);
  appendFileSync(join(data, "postgresql.conf"), "ssl = on\n");
  await server.stop();
  await refused(url, /ECONNREFUSED.*Check that PostgreSQL is running/);
  await server.start();

  await refused(`${url}?sslmode=require`, /self.signed certificate.*sslrootcert=FILE.*sslmode=no-verify/);
  await refused(`${url}?sslmode=verify-full&sslrootcert=${certificate}.missing`, /ENOENT.*Check the paths/);
  const trusting = await opened(t, `${url}?sslmode=verify-full&sslrootcert=${certificate}`);
  t.equal(trusting.madeAt, url.replace("postgres@", ""));
  t.equal((await opened(t, `${url}?sslmode=no-verify`)).madeAt, undefined);
});

t.test(
  "an export that PostgreSQL cuts short is broken off, logged and counted",
  needsPostgres(),
  async (t) => {
    const server = await serverFor(t);
    const app = await startApp(t, {}, { db: server.url });
    await app.append("s", chat(50, 1000), "ada");
    await app.open({ subject: "ada", brief: words(10) });
    const { turns } = app.runtime.store;
    const { list } = turns;
    turns.list = (query) => server.stop("immediate").then(() => list(query));

    const response = await fetch(`${await app.listen()}/apps/default/subjects/ada`);
    t.equal(response.status, 200);
    await t.rejects(response.text());
    t.match((await app.get("/metrics")).text, 'mullion_defects_total{defect="store-unavailable"} 1');
    t.match(
      app.logs.find(({ defect }) => defect),
      { level: 40, defect: "store-unavailable" },
    );
  },
);
