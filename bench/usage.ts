// Times totals against a page of turns: node --import tsx bench/usage.ts [TURNS] [postgres://…/an-empty-database]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pino from "pino";
import { buildApp } from "../src/app.js";
import { startRuntime } from "../src/runtime/runtime.js";
import { tallyAll, tallySome } from "../src/runtime/usage/tallies.js";
import { openStore, type StoredTurn } from "../src/store/index.js";
import { quantile } from "./recorded-calls.js";

const turns = Number(process.argv[2] ?? 1_000_000);
const folder = mkdtempSync(join(tmpdir(), "mullion-usage-"));
const store = await openStore(process.argv[3] ?? join(folder, "usage.db"));
const [START, MONTH] = [Date.parse("2026-03-01T00:00:00Z"), 30 * 86_400_000];
const runtime = startRuntime({ store, now: () => START });
const app = buildApp({ runtime, log: pino({ level: "silent" }) });

async function ask(
  method: "GET" | "PUT" | "POST",
  url: string,
  payload?: object,
): Promise<Record<string, unknown>> {
  const reply = await app.inject({ method, url, payload });
  if (reply.statusCode >= 300) throw new Error(reply.body);
  return reply.json();
}

try {
  // Five agents on three models, evenly over the month. Each turn is a copy of a real one, with a priced call.
  const agents = ["a", "b", "c", "d", "e"];
  await ask("PUT", "/apps/default", {
    agents: Object.fromEntries(agents.map((name) => [name, { prompt: "Help." }])),
  });
  const models: StoredTurn[] = [];
  for (const model of ["gpt-4o", "claude-sonnet-4-5", "gemini-2.5-pro"]) {
    const { id } = await ask("POST", "/turns", {
      agent: "a",
      model,
      brief: "Where is my order from last week?",
    });
    models.push((await store.turns.readEnds(String(id))) as StoredTurn);
  }
  const json = JSON.stringify({ messages: [], appended: 0, usage: { inputTokens: 900, outputTokens: 80 } });
  const add = async (n: number): Promise<void> => {
    const { opening, version } = models[n % models.length] as StoredTurn;
    const [id, createdAt] = [runtime.newId(), START + Math.floor((n * MONTH) / turns)];
    const head = { id, app: "default", version, agent: agents[n % agents.length], createdAt };
    await store.turns.open({ head, window: opening, appPieces: [], ownPieces: [] });
    await store.turns.finish({ turnId: id, step: 0, json, messages: [], now: createdAt });
  };
  const atOnce = process.argv[3] ? 10 : 500;
  for (let n = 0; n < turns; n += atOnce) {
    await Promise.all(Array.from({ length: Math.min(atOnce, turns - n) }, (_, more) => add(n + more)));
  }
  const before = process.cpuUsage();
  while (await tallySome(runtime));
  await tallyAll(runtime);
  const { user, system } = process.cpuUsage(before);
  console.log(
    `${turns} turns. Tallying took ${((user + system) / turns).toFixed(0)} µs of this process's time a turn.`,
  );

  // Ends that fall just inside a day are the worst case: they leave the most to hours, minutes and single turns.
  const ragged = `since=${new Date(START + 1).toISOString()}&until=${new Date(START + MONTH - 1).toISOString()}`;
  const whole = `since=${new Date(START).toISOString()}&until=${new Date(START + MONTH).toISOString()}`;
  const urls = {
    "a page of turns": "/turns?app=default",
    "by day, whole days": `/apps/default/usage?groupBy=day&${whole}`,
    "by agent, whole days": `/apps/default/usage?groupBy=agent&${whole}`,
    "by day, ragged ends": `/apps/default/usage?groupBy=day&${ragged}`,
    "by agent, ragged ends": `/apps/default/usage?groupBy=agent&${ragged}`,
  };
  const timings = Object.entries(urls).map(([name, url]) => ({ name, url, ms: [] as number[] }));
  for (let round = 0; round < 41; round++) {
    for (const { url, ms } of timings) {
      const started = performance.now();
      await ask("GET", url);
      ms.push(performance.now() - started);
    }
  }
  const page = quantile(timings[0]?.ms ?? [], 0.5);
  console.table(
    timings.map(({ name, ms }) => ({
      name,
      "median ms": quantile(ms, 0.5).toFixed(1),
      pages: (quantile(ms, 0.5) / page).toFixed(1),
    })),
  );
} finally {
  await app.close();
  await store.close();
  rmSync(folder, { recursive: true });
}
