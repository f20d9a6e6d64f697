import t from "tap";
import { createKey, revokeKey } from "../../src/runtime/apps/keys.js";
import { operations } from "../support/contract.js";
import { startService } from "../support/service.js";

const adminKey = "the-admin-key-of-this-test";

async function withKeys(t, options = {}) {
  const service = await startService(t, { adminKey, ...options });
  const keyFor = async (app, role) => {
    const { id, key } = await createKey(service.runtime.store.keys, { app, role }, 0);
    return { id, key, ...service.withKey(key) };
  };
  return { ...service, keyFor };
}

const fill = (path, values = {}) =>
  path.replace(/[{:](\w+)\}?/g, (_, name) => values[name] ?? (name === "step" ? 0 : "x"));
const bodyFor = (method) => (method === "POST" || method === "PUT" ? {} : undefined);

t.test("closes every route in the table but those listed here", async (t) => {
  const service = await withKeys(t);
  const routes = [];
  service.app.addHook(
    "onRoute",
    ({ method, url }) => void routes.push(...[method].flat().map((m) => [m, url])),
  );
  service.app.get("/added-without-a-thought", () => "secret");
  await service.app.ready();
  t.ok(routes.length > operations.length);

  const open = new Set();
  for (const [method, url] of routes) {
    const { status } = await service.withKey(undefined).send(method, fill(url), bodyFor(method));
    if (status !== 401) open.add(`${method.replace("HEAD", "GET")} ${url}`);
  }
  const pages = ["/", "/docs", "/healthz", "/openapi.yaml", "/readyz", "/studio", "/studio/*"];
  t.strictSame(
    [...open].sort(),
    pages.map((page) => `GET ${page}`),
  );
  t.equal((await (await service.keyFor("x", "read")).get("/added-without-a-thought")).status, 403);
});

t.test("lets each role do what its route says, and no more", async (t) => {
  const service = await withKeys(t);
  for (const role of ["run", "read", "admin"]) {
    const caller = await service.keyFor("x", role);
    for (const { method, path, operationId, "x-access": access } of operations) {
      const allowed = ["open", "any", role].includes(access) || (role === "admin" && access !== "metrics");
      const { status } = await caller.send(method, fill(path), bodyFor(method));
      t.equal(status !== 403, allowed, `${role} ${operationId}`);
    }
  }
  const changes = operations.filter(
    ({ method, "x-access": access }) => method !== "GET" && /any|read/.test(access),
  );
  for (const { path } of changes)
    t.match(path, /^\/tokens$|replay/, "what a read key may post stores nothing");
});

t.test("tells one app's key nothing of another app", async (t) => {
  const service = await withKeys(t);
  await service.put("/apps/theirs", { agents: { hidden: { prompt: "hidden" } } });
  await service.put("/apps/ours", {});
  const once = { "idempotency-key": "shared" };
  const turn = { brief: "hidden", session: "s", subject: "u" };
  const theirs = (await service.post("/turns", { app: "theirs", ...turn }, once)).body.id;
  const caller = await service.keyFor("ours", "admin");
  const ours = await caller.post("/turns", { ...turn, brief: "Hi" }, once);
  t.hasStrict(ours, { status: 201, body: { app: "ours", brief: "Hi" } }, "an omitted app is the key's own");

  const missing = theirs.replace(/.$/, (last) => (last === "0" ? "1" : "0"));
  const bodies = {
    steps: { messages: [{ role: "assistant", content: "Hi" }] },
    feedback: { name: "helpful", value: 1 },
  };
  const probes = (app, id) => [
    ...operations
      .filter(({ path }) => /^\/(apps|turns)\/\{/.test(path))
      .map(({ method, path }) => [
        method,
        fill(path, { app, id, session: "s", subject: "u" }) +
          (path.endsWith("diff") ? `?against=${ours.body.id}` : path.endsWith("search") ? "?q=a" : ""),
        (method === "POST" && bodies[path.split("/").at(-1)]) || bodyFor(method),
      ]),
    ["GET", `/turns/${ours.body.id}/diff?against=${id}`],
    ["GET", `/turns?app=${app}`],
    ["POST", "/turns", { app, brief: "Hi" }],
    ["POST", "/turns", { parent: id, brief: "Hi" }],
    ["POST", "/tokens", { app, format: "openai-chat", request: { messages: [] } }],
  ];
  const decoys = probes("nobodys", missing);
  for (const [index, probe] of probes("theirs", theirs).entries()) {
    const [real, decoy] = [await caller.send(...probe), await caller.send(...decoys[index])];
    t.ok([403, 404].includes(real.status), `${probe[0]} ${probe[1]} is refused`);
    t.equal(real.text.replaceAll(theirs, missing), decoy.text, "in the same words as what does not exist");
  }

  t.strictSame(
    (await caller.get("/apps")).body.items.map(({ app }) => app),
    ["ours"],
  );
  t.strictSame(
    (await caller.get("/turns?session=s")).body.items.map(({ id }) => id),
    [ours.body.id],
  );
  t.notMatch((await (await service.keyFor("their", "run")).post("/turns", { brief: "Hi" })).text, "theirs");
  t.equal((await service.get(`/turns/${theirs}`)).body.brief, "hidden");
});

t.test("stores only a hash, and refuses a key within a second of its revocation", async (t) => {
  let clock = 0;
  const service = await withKeys(t, { now: () => clock });
  const { keys } = service.runtime.store;
  const caller = await service.keyFor("ours", "run");
  t.strictSame((await caller.get("/caller")).body, { role: "run", app: "ours", keyId: caller.id });
  t.notMatch(JSON.stringify(await keys.list()), caller.key.slice(-48));

  await revokeKey(keys, caller.key, clock);
  await t.rejects(revokeKey(keys, "nothing", clock), { defect: "not-found" });
  clock += 999;
  t.match(await caller.get("/caller"), { status: 401, headers: { "www-authenticate": "Bearer" } });
  t.equal((await service.withKey(`${adminKey}x`).get("/caller")).status, 401);
});

t.test("opens only the metrics to the metrics key", async (t) => {
  const service = await startService(t, { auth: { mode: "keys", metricsKey: "scraper" } });
  t.equal((await service.withKey("scraper").get("/metrics")).status, 200);
  t.equal((await service.withKey("scraper").get("/turns")).status, 401);
});

t.test("with no key, serves only this machine's names and pages", async (t) => {
  const service = await startService(t);
  const status = async (headers) => (await service.get("/turns", headers)).status;
  for (const host of ["localhost:4141", "127.0.0.1", "[::1]:80", "LOCALHOST."]) {
    t.equal(await status({ host, origin: `http://${host}` }), 200, host);
  }
  for (const host of ["site.example", "localhost.site.example", "127.0.0.1.site.example:4141"]) {
    t.equal(await status({ host }), 403, host);
    t.equal(await status({ origin: `https://${host}` }), 403, host);
  }
  t.equal(await status({ origin: "null" }), 403);

  const behindGateway = await startService(t, { auth: { mode: "none" } });
  t.equal((await behindGateway.get("/turns", { host: "site.example" })).status, 200);
});
