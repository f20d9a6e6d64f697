import t from "tap";
import { readIncoming } from "../../src/runtime/sessions/incoming.js";
import { stepTurn } from "../../src/runtime/turns/index.js";
import { Renderer } from "../../src/window/render/renderer.js";
import { letOthersRun, paced } from "../../src/base/pace.js";
import { newFile } from "../store/fixtures.ts";
import { toolRound } from "../stress/heavy/app.ts";
import { Random } from "../stress/rig/random.ts";
import { startService } from "../support/service.js";

t.setTimeout(600_000);

t.test("a step that cuts a result lets other requests in between its tries", async (t) => {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const budget = { contextTokens: 1000, outputTokens: 100 };
  const { id } = (await service.post("/turns", { brief: "Hi", budget })).body;

  // Each try is made to outlast a slice, so the event loop must run between any two.
  const { price } = Renderer.prototype;
  t.teardown(() => (Renderer.prototype.price = price));
  const tries = { all: 0, pending: 0, mostInARow: 0 };
  Renderer.prototype.price = function (...args) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    tries.all++;
    tries.mostInARow = Math.max(tries.mostInARow, ++tries.pending);
    setImmediate(() => tries.pending--);
    return price.apply(this, args);
  };

  const { receipt } = await stepTurn(service.runtime, id, { messages: toolRound("word ".repeat(5000)) });
  t.ok(receipt.inputTokens <= 900);
  t.ok(tries.all > 10);
  t.equal(tries.mostInARow, 1);
});

t.test("a history in any provider's shape can be paused at each message", async (t) => {
  const said = {
    "openai-chat": { content: "Hi" },
    "openai-responses": { content: "Hi" },
    anthropic: { content: "Hi" },
    gemini: { parts: [{ text: "Hi" }] },
    bedrock: { content: [{ text: "Hi" }] },
  };
  for (const [format, content] of Object.entries(said)) {
    const messages = Array.from({ length: 50 }, () => ({ role: "user", ...content }));
    t.ok([...readIncoming({ providerMessages: { format, messages } })].length >= 50, format);
  }
});

t.test("a long session is read a part at a time, and none of it is missed", async (t) => {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const messages = Array.from({ length: 4500 }, (_, index) => ({
    role: index % 3 === 0 ? "user" : "assistant",
    content: `${index}${" word".repeat(100)}`,
  }));
  await service.post("/apps/default/sessions/long/messages", { messages });
  const { sessions, turns } = service.runtime.store;
  const rowsRead = [];
  for (const [owner, method] of [
    [sessions, "readTail"],
    [sessions, "listMessages"],
    [turns, "readSources"],
  ]) {
    const read = owner[method];
    owner[method] = async (...args) => {
      const answer = await read(...args);
      rowsRead.push((answer.messages ?? answer).length);
      return answer;
    };
  }

  const request = { session: "long", brief: "Hi", conversation: "messages", budget: { contextTokens: 1e7 } };
  const opened = (await service.post("/turns", request)).body;
  service.runtime.caches.forget();
  const stepped = (await service.post(`/turns/${opened.id}/steps`, { messages: toolRound("Found.") })).body;
  const recorded = (await service.get(`/turns/${opened.id}`)).body;
  for (const { history } of [opened, stepped, recorded])
    t.equal(JSON.stringify(history), JSON.stringify(messages));
  t.equal(
    rowsRead.reduce((sum, rows) => sum + rows),
    2 * messages.length,
  );
  t.ok(Math.max(...rowsRead) <= 2000);
});

for (const session of [undefined, "linked"]) {
  t.test(`a long held history reads back as it was sent, with ${session ? "a" : "no"} session`, async (t) => {
    const service = await startService(t, { db: newFile() });
    await service.put("/apps/default", {});
    const messages = new Random(1).conversation(1200, 250);
    const providerHistory = { format: "anthropic", messages };
    const request = {
      session,
      brief: "Hi",
      format: "openai-chat",
      providerHistory,
      budget: { contextTokens: 1e7 },
    };
    const opened = (await service.post("/turns", request)).body;
    const stepped = (await service.post(`/turns/${opened.id}/steps`, { messages: toolRound("Found.") })).body;
    const recorded = (await service.get(`/turns/${opened.id}`)).body;
    const sent = [opened, stepped, recorded, recorded.steps[0]].map((each) =>
      each.request.messages.slice(1, 1201),
    );
    for (const copy of [...sent, recorded.input.providerHistory.messages])
      t.ok(JSON.stringify(copy) === JSON.stringify(messages));
  });
}

t.test("what follows a long stage starts only after others have had their turn", async (t) => {
  let others = 0;
  setTimeout(() => others++, 0);
  function* stage() {
    yield;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
    return "long";
  }
  t.equal(await paced(stage()), "long");
  t.equal(others, 1);
});

t.test(
  "however much long work there is, one slice of it runs between two turns of the event loop",
  async (t) => {
    const slices = { all: 0, pending: 0, mostInARow: 0 };
    async function work() {
      for (let slice = 0; slice < 3; slice++) {
        await letOthersRun();
        slices.all++;
        slices.mostInARow = Math.max(slices.mostInARow, ++slices.pending);
        setImmediate(() => slices.pending--);
      }
    }
    await Promise.all(Array.from({ length: 5 }, work));
    t.match(slices, { all: 15, mostInARow: 1 });
  },
);
