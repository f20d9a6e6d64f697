// Measures what the gateway adds to a call. docs/gateway.md gives the method.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { median } from "../measure/sample.js";
import { figure, formatTable } from "../report/print.js";
import { startProcess, stopChildren } from "../servers/process.js";
import { WITH_TYPESCRIPT } from "../servers/start.js";
import { countMessage, countText } from "../trimmers/count.js";
import type { ChatMessage } from "../workload/chat.js";
import { newBrief, newExchange } from "../workload/conversations.js";
import { corpus } from "../workload/corpus.js";
import { ask } from "../workload/set-up.js";
import { LITELLM_KEY, startLiteLlm } from "./litellm.js";
import { MODEL, post, startModel, type Stream } from "./model.js";

const options = new Command("npm run bench:gateway --")
  .option("--litellm <command>", "also measure LiteLLM's proxy, from pip install 'litellm[proxy]'")
  .option("--calls <number>", "calls to each contender", Number, 300)
  .option("--streams <number>", "streams to hold open", Number, 1_000)
  .parse()
  .opts<{ litellm?: string; calls: number; streams: number }>();

const HISTORY_TOKENS = 8_000;
const WARM_UP = 100;
const CHUNKS_A_CALL = 5;
const HOLD_MS = 10_000;

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
mkdirSync(pathOf("../../.cache/bench/"), { recursive: true });
const folder = mkdtempSync(pathOf("../../.cache/bench/gateway-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.env.NO_PROXY = process.env.no_proxy = "127.0.0.1";

const model = await startModel();
const serve = [
  "serve",
  "--port",
  "0",
  "--db",
  join(folder, "mullion.db"),
  "--upstream",
  `openai=${model.url}`,
];
const mullion = await startProcess(
  [pathOf("../../dist/src/cli/main.js"), ...serve],
  join(folder, "mullion.log"),
);
await ask(mullion, "PUT", "/apps/bench", { agents: { support: { prompt: corpus.instructions } } });
const service = `http://127.0.0.1:${mullion.port}`;
const gateway = `${service}/gateway/bench/support`;
const proxy = await startProcess(
  [...WITH_TYPESCRIPT, pathOf("proxy.ts"), model.url],
  join(folder, "proxy.log"),
);

const contenders = new Map([
  ["no proxy", model.url],
  ["a bare undici proxy", `http://127.0.0.1:${proxy.port}`],
  ["Mullion's gateway", gateway],
]);
if (options.litellm)
  contenders.set("LiteLLM's proxy", await startLiteLlm(options.litellm, model.url, folder));

function newHistory(place = 0): ChatMessage[] {
  const history: ChatMessage[] = [];
  for (let tokens = 0; tokens < HISTORY_TOKENS; place++) {
    for (const message of newExchange(place)) {
      history.push(message);
      tokens += countMessage(message, countText);
    }
  }
  return history;
}

const brief = (): ChatMessage => ({ role: "user", content: newBrief() });

async function timeTurn(messages: readonly ChatMessage[]): Promise<number> {
  const format = "openai-chat";
  const turn = { app: "bench", agent: "support", format, model: MODEL, brief: newBrief() };
  const json = JSON.stringify({ ...turn, providerHistory: { format, messages } });
  const start = performance.now();
  const { statusCode, body } = await post(`${service}/turns`, json);
  await body.arrayBuffer();
  if (statusCode !== 201) throw new Error(`POST /turns answered ${statusCode}.`);
  return performance.now() - start;
}

/** The contenders take turns, call by call, so that a busy machine slows them alike. */
async function compare() {
  const history = newHistory();
  const turns: number[] = [];
  const results = [...contenders].map(([name, base]) => ({
    name,
    base,
    first: [] as number[],
    later: [] as number[],
  }));
  for (let call = -WARM_UP; call < options.calls; call++) {
    turns.push(await timeTurn(history));
    for (const { base, first, later } of results) {
      const stream = await model.open(base, [...history, brief()], {
        authorization: `Bearer ${LITELLM_KEY}`,
      });
      first.push(stream.firstByteMs);
      for (let chunk = 0; chunk < CHUNKS_A_CALL; chunk++) later.push(await stream.say());
      await stream.end();
    }
  }
  const turnMs = median(turns.slice(WARM_UP));
  const medians = results.map(({ name, first, later }) => ({
    name,
    first: median(first.slice(WARM_UP)),
    later: median(later.slice(WARM_UP * CHUNKS_A_CALL)),
  }));
  const [direct = { first: NaN, later: NaN }, ...proxies] = medians;
  return {
    title: "Time added to a streamed call, with 8k tokens of history (medians)",
    rows: proxies.map(({ name, first, later }) => ({
      name,
      "before the first byte, ms": first - direct.first,
      "against POST /turns": (first - direct.first) / turnMs,
      "to a later chunk, ms": later - direct.later,
    })),
    notes: [`POST /turns with the same history takes ${figure(turnMs)} ms.`],
  };
}

async function residentMegabytes(): Promise<number> {
  const metrics = await (await fetch(`${service}/metrics`)).text();
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 1e6;
}

async function talk(streams: readonly Stream[], chunkEveryMs: number) {
  const until = performance.now() + HOLD_MS;
  let chunks = 0;
  const talking = streams.map(async (stream, index) => {
    await sleep((index / streams.length) * chunkEveryMs);
    for (; performance.now() < until; chunks++) await Promise.all([stream.say(), sleep(chunkEveryMs)]);
  });
  const [turns, memory] = [[] as number[], [] as number[]];
  while (performance.now() < until) {
    turns.push(await timeTurn([]));
    if (turns.length % 10 === 1) memory.push(await residentMegabytes());
    await sleep(20);
  }
  await Promise.all(talking);
  return {
    "chunks a second": (chunks * 1000) / HOLD_MS,
    "most resident memory, MB": Math.max(...memory),
    "small turn, median ms": median(turns),
    "slowest ms": Math.max(...turns),
  };
}

/** Each stream has a history of its own, and its model keeps talking. */
async function hold() {
  const streams: Stream[] = [];
  while (streams.length < options.streams)
    streams.push(await model.open(gateway, [...newHistory(streams.length), brief()]));
  const rows = [await talk(streams, 1_000), await talk(streams, 200)];
  await Promise.all(streams.map((stream) => stream.end()));
  return { title: `${figure(streams.length)} open streams`, rows };
}

console.log(formatTable(await compare()));
console.log(formatTable(await hold()));
console.log(`Load average: ${figure(loadavg()[0] ?? NaN)}`);
await stopChildren();
process.exit(0);
