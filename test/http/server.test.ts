import { execFile } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import t from "tap";
import { startServer } from "../../src/server.js";
import { MULLION } from "../support/command.js";
import { callsTo, spawnService } from "../support/service.js";

async function keys(...args) {
  const command = [...MULLION, "keys", ...args];
  return (await promisify(execFile)(process.execPath, command, { env: {} })).stdout.trim();
}

t.test("finishes a turn that is in flight at SIGTERM, logs it and exits with 0", async (t) => {
  const service = await spawnService(t, { db: join(t.testdir(), "m.db") });
  await service.put("/apps/default", {});
  const headers = { "content-type": "application/json", expect: "100-continue" };
  const turn = request(`${service.url}/turns`, { method: "POST", headers });
  await once(turn, "continue");

  const exited = service.stop("SIGTERM");
  while ((await service.get("/readyz")).status === 200) await sleep(5);
  const [answer] = await once(turn.end('{"brief":"Hi"}'), "response");
  t.equal(answer.resume().statusCode, 201);
  t.equal(await exited, 0);
  t.match(service.stderr(), /"listening"[^]*"route":"\/turns","status":201[^]*"stopped"/);
});

t.test("takes keys that the command makes, until it revokes them", async (t) => {
  const db = join(t.testdir(), "m.db");
  await t.rejects(keys("list", "--db", db), /There is no store/);
  const server = await startServer({ db, port: 0, auth: { mode: "keys" }, logLevel: "silent" });
  try {
    const key = await keys("create", "--db", db, "--app", "notes", "--role", "read", "--name", "on call");
    const caller = callsTo(server.url, key);
    const { keyId, ...grant } = (await caller.get("/caller")).body;
    t.strictSame(grant, { role: "read", app: "notes" });
    t.match(await keys("list", "--db", db), new RegExp(`\n${keyId} +notes +read +\\S+ +- +on call$`));

    await keys("revoke", keyId, "--db", db);
    await sleep(600);
    t.equal((await caller.get("/caller")).status, 401);
  } finally {
    await server.close();
  }
});

t.test("says why it cannot listen", async (t) => {
  const options = { db: join(t.testdir(), "m.db"), logLevel: "silent" };
  await t.rejects(startServer({ ...options, host: "0.0.0.0" }), /MULLION_ADMIN_KEY/);
  const first = await startServer({ ...options, port: 0 });
  const port = Number(new URL(first.url).port);
  await t.rejects(startServer({ ...options, port }), {
    message: `Port ${port} is in use. Choose another with --port.`,
  });
  await first.close();
});
