import { once } from "node:events";
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import t from "tap";
import { withinTime } from "../../src/definition/time-limit.js";

const skip =
  !existsSync("/proc/thread-self/schedstat") && "needs a system that tells a thread's processor time";

t.test("another thread's work is not held against a check", { skip }, async (t) => {
  const busy = new Worker("for (;;);", { eval: true, execArgv: [] });
  t.teardown(() => busy.terminate());
  await once(busy, "online");

  const waitUntil = performance.now() + 400;
  const result = withinTime(100, () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, waitUntil - performance.now()));
    return "done";
  });
  t.equal(result, "done");
});
