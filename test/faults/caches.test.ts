import t from "tap";
import { nameKey } from "../../src/runtime/caches.js";
import { startServer } from "../../src/server.js";
import { Random } from "../stress/rig/random.ts";
import { callsTo } from "../support/service.js";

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
  const isCached = (session) => caches.sessions.get(nameKey("default", session)) !== undefined;
  await service.post("/turns", { ...turn, session: "s29" });
  t.ok(caches.bytes > cacheBytes / 2 && caches.bytes <= cacheBytes);
  t.strictSame([isCached("s0"), isCached("s29")], [false, true], "the first session has been dropped");
  t.strictSame((await service.post("/turns", { ...turn, session: "s0" })).body.request, requests[0]);
});
