import t from "tap";
import { stepTurn } from "../../src/runtime/turns/index.js";
import { Writer } from "../../src/runtime/window/writer.js";
import { toolRound } from "../stress/heavy/app.ts";
import { startService } from "../support/service.js";

t.setTimeout(600_000);

t.test("a step that cuts a result lets other requests in between its tries", async (t) => {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const budget = { contextTokens: 1000, outputTokens: 100 };
  const { id } = (await service.post("/turns", { brief: "Hi", budget })).body;

  // Each try is made to outlast a slice, so the event loop must run between any two.
  const { cost } = Writer.prototype;
  t.teardown(() => (Writer.prototype.cost = cost));
  const tries = { all: 0, pending: 0, mostInARow: 0 };
  Writer.prototype.cost = function (...args) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    tries.all++;
    tries.mostInARow = Math.max(tries.mostInARow, ++tries.pending);
    setImmediate(() => tries.pending--);
    return cost.apply(this, args);
  };

  const { receipt } = await stepTurn(service.runtime, id, { messages: toolRound("word ".repeat(5000)) });
  t.ok(receipt.inputTokens <= 900);
  t.ok(tries.all > 10);
  t.equal(tries.mostInARow, 1);
});
