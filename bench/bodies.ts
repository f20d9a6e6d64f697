// The longest that reading one large body keeps other requests waiting: decoding, parsing and checking it.
// Run: node --import tsx bench/bodies.ts
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { TurnRequest } from "../schemas/turn.js";
import { buildApp } from "../src/app.js";
import { startRuntime } from "../src/runtime/runtime.js";
import { openStore } from "../src/store/index.js";

const list = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => item(i)).join();
const history = (count: number, words: number) =>
  `{"history":[${list(count, (i) => `{"role":"user","name":null,"content":"${"naïve ".repeat(words)}${i}"}`)}]}`;

const BODIES: Record<string, () => string> = {
  "20,000 messages": () => history(20_000, 16),
  "200,000 messages": () => history(200_000, 16),
  "one string": () => JSON.stringify({ brief: 'say "naïve"\n'.repeat(2_000_000) }),
  "a million faults": () => `{"history":[${list(200_000, () => '{"a":1,"b":2,"c":3,"d":4}')}]}`,
  "2 million objects in scope": () => `{"scope":{"rows":[${"{},".repeat(1_999_000)}{}]}}`,
  "10 million objects in scope": () => `{"scope":{"rows":[${"{},".repeat(10_000_000)}{}]}}`,
  "100,000 keys in scope": () => `{"scope":{${list(100_000, (i) => `"key${i}":0`)}}}`,
  "a million keys in scope": () => `{"scope":{${list(1_000_000, (i) => `"key${i}":0`)}}}`,
  "nested 30 million deep": () => "[".repeat(30_000_000),
};

const store = await openStore();
const app = buildApp({ runtime: startRuntime({ store }) });
app.post("/read", { schema: { body: TurnRequest } }, () => "{}");

const rows = [];
for (const [body, make] of Object.entries(BODIES)) {
  const payload = Buffer.from(make());
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(20);
  const start = performance.now();
  const { statusCode } = await app.inject({
    method: "POST",
    url: "/read",
    payload,
    headers: { "content-type": "application/json" },
  });
  const totalMs = Math.round(performance.now() - start);
  await sleep(20);
  delay.disable();
  rows.push({
    body,
    MB: Math.round(payload.length / 1e6),
    statusCode,
    totalMs,
    longestStallMs: Math.round(delay.max / 1e6),
  });
}
console.table(rows);
await app.close();
await store.close();
