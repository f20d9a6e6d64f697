import { once } from "node:events";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { callsTo, startService } from "../support/service.js";

/** A listening service with more routes: one that answers when it is told to, and two large ones. */
async function listening(t, options) {
  const service = await startService(t, options);
  const held = [];
  service.app.post("/held", () => new Promise((resolve) => held.push(() => resolve({ done: true }))));
  service.app.get("/large", () => "x".repeat(32_000_000));
  service.app.get("/stream", () => Readable.from(Array(500).fill("x".repeat(64_000))));
  const url = await service.listen();
  const open = (text) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
    t.teardown(() => socket.destroy());
    socket.write(text);
    return socket;
  };
  const gauge = async (name) =>
    Number(new RegExp(`^mullion_${name} (.*)`, "m").exec((await service.get("/metrics")).text)[1]);
  // The request that asks is in flight too.
  const inFlight = async () => (await gauge("requests_in_flight")) - 1;
  return { ...service, http: callsTo(url), held, open, gauge, inFlight };
}

async function until(holds) {
  while (!(await holds())) await sleep(5);
}

async function answerOn(socket) {
  const [head, body] = (await socket.toArray()).join("").split("\r\n\r\n");
  return { head, body: JSON.parse(body) };
}

const post = (path, length, more = "") =>
  `POST ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n${more}\r\n`;

t.test("answers what Node refuses with a problem document", async (t) => {
  const { open } = await listening(t);
  const head = /content-type: application\/problem\+json/i;
  t.match(await answerOn(open("GET /a b HTTP/1.1\r\n\r\n")), {
    head,
    body: { status: 400, defect: "request-invalid" },
  });
  t.match(await answerOn(open(`GET / HTTP/1.1\r\nCookie: ${"c".repeat(40_000)}\r\n\r\n`)), {
    head,
    body: { status: 431, defect: "too-large", limit: "headerBytes" },
  });
});

t.test("refuses requests past its capacity, counts those whose clients left, and recovers", async (t) => {
  const { http, held, open, inFlight } = await listening(t, { capacity: { requestsInFlight: 2 } });
  const waiting = http.post("/held");
  const leaving = open(post("/held", 0));
  await until(() => held.length === 2);
  await once(leaving.destroy(), "close");

  t.equal((await http.get("/healthz")).status, 200);
  t.equal((await http.get("/readyz")).status, 200);
  t.match(await http.get("/turns"), {
    status: 429,
    headers: { "retry-after": "1" },
    body: { defect: "overloaded", limit: "requestsInFlight" },
  });

  for (const release of held) release();
  await waiting;
  await until(async () => (await inFlight()) === 0);
  t.equal((await http.get("/turns")).status, 200);
});

t.test("refuses a large body while others fill the room, and still takes small ones", async (t) => {
  const { http, held, gauge } = await listening(t, { capacity: { bytesInFlight: 1_000_000 } });
  await http.put("/apps/default", {});
  const waiting = http.post("/held", "{}".padEnd(1_000_000));
  await until(() => held.length === 1);

  const large = '{"brief":"Hi"}'.padEnd(900_000);
  t.match(await http.post("/turns", large), { status: 429, body: { limit: "bytesInFlight" } });
  t.equal((await http.post("/turns", { brief: "Hi" })).status, 201);
  held[0]();
  await waiting;
  await until(async () => (await gauge("body_bytes_in_flight")) === 0);
  t.equal((await http.post("/turns", large)).status, 201);
});

t.test("gets its refusal to a client that reads only once it has sent everything", async (t) => {
  const { open } = await listening(t, { limits: { bodyBytes: 1000 } });
  for (const more of ["", "Connection: close\r\n"]) {
    const socket = open(post("/turns", 20_000_000, more));
    t.error(await new Promise((resolve) => socket.write(" ".repeat(20_000_000), resolve)));
    t.match(String((await once(socket, "data"))[0]), /^HTTP\/1.1 413/);
  }
});

t.test("gives up on a slow sender and a slow reader", async (t) => {
  const { open, inFlight, logs } = await listening(t, { capacity: { transferMs: 200 } });
  t.match((await answerOn(open(`${post("/turns", 100)}{`))).body, { status: 408, limit: "transferMs" });
  t.equal((await answerOn(open("POST /turns HTTP/1.1\r\nHo"))).body.status, 408);

  const reader = open("GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(2));
  await until(() => logs.filter(({ route }) => route === "/large").length === 2);
  open("GET /stream HTTP/1.1\r\nHost: localhost\r\n\r\n");
  await until(() => logs.some(({ route }) => route === "/stream"));
  t.ok(reader.bytesRead < 32_000_000);
  t.equal(await inFlight(), 0);
});

t.test("frees the room of a client that hangs up mid-body", async (t) => {
  const { open, gauge, logs } = await listening(t);
  const socket = open(`${post("/turns", 100)}{"brief"`);
  await until(async () => (await gauge("body_bytes_in_flight")) === 8);
  socket.resetAndDestroy();
  await until(() => logs.some(({ route }) => route === "/turns"));
  t.equal(logs.find(({ route }) => route === "/turns").status, 499);
  t.equal(await gauge("body_bytes_in_flight"), 0);
});

t.test("does not keep a place for ever for a handler that never settles", async (t) => {
  const { open, held, inFlight, logs } = await listening(t, { capacity: { transferMs: 200 } });
  const socket = open(post("/held", 0));
  await until(() => held.length === 1);
  socket.destroy();
  await until(async () => (await inFlight()) === 0);
  t.equal(logs.find(({ route }) => route === "/held").status, 499);
});

t.test("at shutdown, finishes what is in flight and refuses the rest", async (t) => {
  const { app, http, held } = await listening(t);
  const waiting = http.post("/held");
  await until(() => held.length === 1);
  const closed = app.close();
  await until(async () => (await http.get("/readyz")).status === 503);
  t.match(await http.get("/turns"), {
    status: 503,
    headers: { "retry-after": "1" },
    body: { detail: /shutting down/ },
  });
  t.equal((await http.get("/healthz")).status, 200);

  held[0]();
  t.match(await waiting, { status: 200, headers: { connection: "close" }, body: { done: true } });
  await closed;
});

t.test("at shutdown, waits no longer than drainMs", async (t) => {
  const { app, http, held } = await listening(t, { capacity: { drainMs: 50 } });
  const cut = t.rejects(http.post("/held"));
  await until(() => held.length === 1);
  await app.close();
  await cut;
});
