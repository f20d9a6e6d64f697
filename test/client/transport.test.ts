import { inspect } from "node:util";
import t from "tap";
import { Client, ConnectionError, RemoteDefect } from "../../src/client/index.js";
import { waitMs } from "../../src/client/retry.js";
import { Defect } from "../../src/core/defect.js";
import { stringifyExact } from "../../src/base/json.js";
import { stubServer } from "../support/stub-server.js";

async function clientOf(t, answer, options = {}) {
  const server = await stubServer(t, answer);
  return { ...server, client: new Client({ url: server.url, ...options }) };
}

const problem = (status, defect, more = {}) => ({
  status,
  body: { status, defect, detail: "Why.", ...more },
});
const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );

t.test("sends the key and keeps a gateway's path", async (t) => {
  const { url, seen } = await stubServer(t, () => ({}));
  const client = new Client({ url: `${url}/gateway/`, key: "secret\n", headers: { "X-Team": "a" } });
  await client.getApp("shop", { version: "next" }, { headers: { "x-team": "b" } });
  t.match(seen, [
    { url: "/gateway/apps/shop?version=next", headers: { authorization: "Bearer secret", "x-team": "b" } },
  ]);
  t.notMatch(inspect(client, { depth: 9 }), /secret/);
});

t.test("a name stays one segment, whatever it holds", async (t) => {
  const { client, seen } = await clientOf(t, () => ({ status: 204 }));
  await client.deleteSession("a/b", "..");
  await client.deleteSession(".", "é ?#%2F\\");
  t.same(
    seen.map(({ url }) => url),
    ["/apps/a%2Fb/sessions/%2E%2E", "/apps/%2E/sessions/%C3%A9%20%3F%23%252F%5C"],
  );
  for (const name of ["", undefined, "\ud800"]) {
    await t.rejects(client.eraseSubject("shop", name), { defect: "request-invalid" });
  }
  t.equal(seen.length, 2);
});

t.test("a refusal is a Defect with its status and facts, and is not repeated", async (t) => {
  const issues = [{ path: "/scope/plan", message: "Wrong." }];
  const { client, seen } = await clientOf(t, () =>
    problem(422, "ambient-invalid", { issues, limitTokens: 5 }),
  );
  const error = await failure(client.turn({ brief: "Hi" }));
  t.ok(error instanceof Defect && error instanceof RemoteDefect);
  t.match(error, {
    defect: "ambient-invalid",
    status: 422,
    message: "Why.",
    issues,
    facts: { limitTokens: 5 },
  });
  t.equal(seen.length, 1);
});

t.test("a write is repeated under one idempotency key, and the next write has another", async (t) => {
  const { client, seen } = await clientOf(t, (_, count, response) => {
    if (count === 1) return void response.destroy();
    return count === 2 ? problem(503, "store-unavailable") : { status: 201, body: { id: "t1" } };
  });
  t.same(await client.turn({ brief: "Hi" }), { id: "t1" });
  await client.turn({ brief: "Hi" });
  await client.finish("t1", {}, { idempotencyKey: "mine" });
  const keys = seen.map(({ headers }) => headers["idempotency-key"]);
  t.same(
    keys.map((key) => keys.indexOf(key)),
    [0, 0, 0, 3, 4],
  );
  t.equal(keys[4], "mine");
});

t.test("retries end, and a long Retry-After is reported and not waited for", async (t) => {
  const busy = await clientOf(t, () => problem(429, "overloaded"), { retries: 1 });
  await t.rejects(busy.client.getTurn("t1"), { defect: "overloaded", status: 429 });
  t.equal(busy.seen.length, 2);
  const away = await clientOf(t, () => ({
    ...problem(503, "overloaded"),
    headers: { "retry-after": "3600" },
  }));
  await t.rejects(away.client.getTurn("t1"), { status: 503 });
  t.equal(away.seen.length, 1);
});

t.test("the wait is what Retry-After asks, in seconds or as a date, or else a backoff", async (t) => {
  t.equal(waitMs(0, "7", 0), 7000);
  t.equal(waitMs(0, "Thu, 01 Jan 1970 00:00:09 GMT", 1000), 8000);
  for (const header of [undefined, "soon", "0"]) {
    const wait = waitMs(2, header, 0);
    t.ok(wait >= 400 && wait <= 800);
  }
});

t.test("a delete whose first answer was lost succeeds; one of nothing does not", async (t) => {
  const { client } = await clientOf(t, (_, count, response) =>
    count === 1 ? void response.destroy() : problem(404, "not-found"),
  );
  await t.resolves(client.deleteTurn("t1"));
  await t.rejects(client.deleteTurn("t1"), { defect: "not-found" });
});

t.test("time runs out on a silent server and on a body that never ends", async (t) => {
  for (const answer of [() => {}, (_call, _count, response) => void response.write("{")]) {
    const { client } = await clientOf(t, answer, { timeoutMs: 50, retries: 0 });
    await t.rejects(client.getTurn("t1"), { name: "ConnectionError", message: /within 50 ms/ });
  }
});

t.test("an abort ends the call with its own reason", async (t) => {
  const stop = new AbortController();
  const { client, seen } = await clientOf(t, () => stop.abort(new Error("Changed my mind.")));
  await t.rejects(client.getTurn("t1", { signal: stop.signal }), { message: "Changed my mind." });
  t.equal(seen.length, 1);
});

t.test("an answer that is not Mullion's is a ConnectionError, and no redirect is followed", async (t) => {
  for (const reply of [
    { status: 200 },
    { status: 502 },
    { status: 307, headers: { location: "/elsewhere" } },
  ]) {
    const { client, seen } = await clientOf(t, () => ({ ...reply, body: "<html>" }), { retries: 0 });
    const error = await failure(client.getTurn("t1"));
    t.ok(error instanceof ConnectionError);
    t.same([error.status, seen.length], [reply.status, 1]);
  }
});

t.test("a list is fetched a page at a time, as far as it is read", async (t) => {
  const { client, seen } = await clientOf(t, ({ url }) => ({
    body: url.includes("cursor") ? { items: [3], nextCursor: null } : { items: [1, 2], nextCursor: "a+b" },
  }));
  const turns = client.listTurns({ tag: ["a:1", "b"], limit: 2, app: undefined });
  t.same(await turns.all(), [1, 2, 3]);
  t.equal(seen[1].url, "/turns?tag=a%3A1&tag=b&limit=2&cursor=a%2Bb");
  for await (const item of turns) if (item === 2) break;
  t.equal(seen.length, 3);
});

t.test("a 64-bit number survives both ways", async (t) => {
  const body = '{"value":9223372036854775807}';
  const { client, seen } = await clientOf(t, () => ({ body }));
  const read = await client.getState("shop", "ada", "cart");
  await client.setState("shop", "ada", "cart", read.value);
  t.same([stringifyExact(read), seen[1].body], [body, body]);
});

t.test("a bad URL or key is refused without being repeated in the message", async (t) => {
  t.throws(() => new Client({ url: "localhost:4141" }), /must start with http/);
  t.throws(
    () => new Client({ url: "http://me:secret@127.0.0.1" }),
    /^(?!.*secret).*not in the service's URL/,
  );
  const { client } = await clientOf(t, () => ({}), { key: "sec\nret" });
  await t.rejects(client.getTurn("t1"), { message: "The key may hold only visible ASCII." });
});
