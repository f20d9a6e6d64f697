import t from "tap";
import { copyOf } from "../../src/runtime/sources/session-copy.js";
import { startServer } from "../../src/server.js";
import { Random } from "../stress/rig/random.ts";
import { callsTo, startService } from "../support/service.js";

t.test("the caches stay within cacheBytes, and a window is the same without them", async (t) => {
  const cacheBytes = 100_000;
  const server = await startServer({ port: 0, db: ":memory:", logLevel: "silent", cacheBytes });
  t.teardown(() => server.close());
  const service = callsTo(server.url);
  const random = new Random(1);
  await service.put("/apps/default", {});
  const turn = { brief: "Hi", format: "anthropic", now: "2026-03-01T12:00:00Z" };

  const requests = [];
  for (let index = 0; index < 30; index++) {
    const messages = random.conversation(4, 40);
    await service.post(`/apps/default/sessions/s${index}/messages`, { messages });
    requests.push((await service.post("/turns", { ...turn, session: `s${index}` })).body.request);
    await service.post("/turns", { ...turn, history: messages });
  }
  const { caches } = server.runtime;
  const isCached = (session) => copyOf(server.runtime, { app: "default", session }) !== undefined;
  await service.post("/turns", { ...turn, session: "s29" });
  t.ok(caches.bytes > cacheBytes / 2 && caches.bytes <= cacheBytes);
  t.strictSame([isCached("s0"), isCached("s29")], [false, true], "the first session has been dropped");
  t.strictSame((await service.post("/turns", { ...turn, session: "s0" })).body.request, requests[0]);
});

t.test("a deletion drops what its session or subject owns from the caches, and nothing else", async (t) => {
  const service = await startService(t);
  const owners = [
    { app: "one", subject: "ada", session: "a" },
    { app: "one", subject: "ada", session: "b" },
    { app: "one", subject: "bo", session: "c" },
    { app: "two", subject: "ada", session: "a" },
  ];
  for (const { app, subject, session } of owners) {
    await service.put(`/apps/${app}`, {});
    await service.post(`/apps/${app}/sessions/${session}/messages`, {
      subject,
      messages: new Random(1).conversation(4, 40),
    });
    await service.post("/turns", { app, subject, session, brief: "Hi" });
  }
  const cached = () => owners.map((owner) => copyOf(service.runtime, owner) !== undefined);
  await service.delete("/apps/one/sessions/a");
  t.strictSame(cached(), [false, true, true, true]);
  await service.delete("/apps/one/subjects/ada");
  t.strictSame(cached(), [false, false, true, true]);

  const { caches } = service.runtime;
  const before = caches.bytes;
  const held = { history: new Random(2).conversation(4, 40), tools: [{ name: "own" }] };
  await service.post("/turns", { app: "one", subject: "cy", brief: "Hi", dryRun: true, ...held });
  t.ok(caches.bytes > before);
  await service.delete("/apps/one/subjects/cy");
  t.equal(caches.bytes, before, "a held history and a turn's own tools go too");
});
