// Prints how well offered tools are chosen, and what that costs: node --import tsx bench/tools.ts [DATA_DIR]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolDefinition } from "../schemas/definition.js";
import type { Turn } from "../schemas/turn.js";
import { loadFolder } from "../src/definition/folder/index.js";
import { startRuntime } from "../src/runtime/runtime.js";
import { openTurn } from "../src/runtime/turns/index.js";
import { TermIndex } from "../src/search/term-index.js";
import { queryTermsOf, tally, termsOf } from "../src/search/terms.js";
import { openStore } from "../src/store/index.js";

interface DataSet {
  readonly tools: (ToolDefinition & { name: string; server?: string })[];
  readonly tasks: { brief: string; needs: string[] }[];
}
type Tools = Record<string, ToolDefinition>;
type Rank = (brief: string) => string[];

const dataDir = process.argv[2] ?? fileURLToPath(new URL("../../shared/data/", import.meta.url));
const read = (name: string): DataSet => JSON.parse(readFileSync(join(dataDir, "catalogues", name), "utf8"));
const [mcp, toole] = [read("mcp.json"), read("toole.json")];

const scratch = mkdtempSync(join(tmpdir(), "mullion-tools-"));
const runtime = startRuntime({ store: await openStore(join(scratch, "bench.db")) });
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const ownName = (name: string): string => name.replace(/^.*?__/, "");

async function register(app: string, tools: Tools, agent: object = { offerTools: ["*"] }) {
  await runtime.versions.register(app, {
    tools,
    agents: { a: agent },
    defaults: { format: "openai-chat", model: "gpt-4o" },
  });
}

const open = (app: string, request: object) =>
  openTurn(runtime, { app, agent: "a", brief: "Hi", ...request });
const receiptOf = async (app: string, request: object) =>
  ((await open(app, { ...request, dryRun: true })).toData() as Turn).receipt;
const loadedBy = (app: string) => async (brief: string) =>
  (await receiptOf(app, { brief })).catalogue?.loaded ?? [];

/** As a user would: each server's list in a file of a folder. */
async function mcpTools(): Promise<Tools> {
  mkdirSync(join(scratch, "tools"));
  for (const server of new Set(mcp.tools.map((tool) => tool.server))) {
    const tools = mcp.tools.filter((tool) => tool.server === server);
    writeFileSync(join(scratch, "tools", `${server}.json`), JSON.stringify({ tools }));
  }
  const { definition, findings } = await loadFolder(scratch);
  for (const { file, message } of findings) console.log(`${file}: ${message}`);
  return definition.tools as Tools;
}

/** Textbook BM25 over each tool's name, description and examples, with the same stems. */
function plainBm25(tools: Tools): Rank {
  const names = Object.keys(tools);
  const index = new TermIndex();
  for (const [name, { description, examples }] of Object.entries(tools))
    index.add(tally(termsOf([name, description, examples].flat().join(" "))));
  return (brief: string): string[] => {
    const query = new Map(queryTermsOf(brief).map((term) => [term, 1]));
    const { scores } = index.match(query, undefined, { saturation: 1.2, lengthEffect: 0.75, floor: 0 });
    const scored = names
      .map((name, at) => ({ name, score: scores[at] ?? 0 }))
      .filter(({ score }) => score > 0);
    return scored.sort((a, b) => b.score - a.score).map(({ name }) => name);
  };
}

/** The best of a ranking that fit in 4,000 tokens, counted as a turn counts them. */
async function withinBudget(tools: Tools, rank: Rank): Promise<Rank> {
  await register("none", {}, {});
  const spend = async (...own: object[]) =>
    (await receiptOf("none", { tools: [{ name: "a" }, ...own] })).spend.tools;
  const costs = new Map<string, number>();
  for (const name of Object.keys(tools))
    costs.set(name, (await spend({ name, ...tools[name] })) - (await spend()));
  return (brief: string): string[] => {
    let left = 4000;
    return rank(brief).filter((name) => {
      const cost = costs.get(name) ?? Infinity;
      return cost <= left && (left -= cost) >= 0;
    });
  };
}

async function measure(
  { tasks }: DataSet,
  choose: (brief: string) => string[] | Promise<string[]>,
  first = Infinity,
) {
  let [found, needed, shares, whole, count] = [0, 0, 0, 0, 0];
  for (const { brief, needs } of tasks) {
    const loaded = (await choose(brief)).slice(0, first).map(ownName);
    const hits = needs.filter((name) => loaded.includes(name)).length;
    [found, needed, count] = [found + hits, needed + needs.length, count + loaded.length];
    [shares, whole] = [shares + hits / needs.length, whole + Number(hits === needs.length)];
  }
  return {
    "needed tools": percent(found / needed),
    "mean by task": percent(shares / tasks.length),
    "tasks with all": percent(whole / tasks.length),
    "tools a task": Math.round(count / tasks.length),
  };
}

/** Processor time of a recorded turn, by app. The apps take turns, and no brief is sent twice. */
async function timeTurns(apps: string[]) {
  const briefs = toole.tasks.map(({ brief }, at) => `${mcp.tasks[at % mcp.tasks.length]?.brief} ${brief}`);
  const times = apps.map((): number[] => []);
  for (let round = 0; round < 14; round++) {
    for (const [at, app] of apps.entries()) {
      const before = process.cpuUsage();
      for (const brief of briefs.slice(50 * round, 50 * round + 50)) void (await open(app, { brief })).json;
      const { user, system } = process.cpuUsage(before);
      // The first half warms up.
      if (round >= 7) times[at]?.push((user + system) / 50_000);
    }
  }
  const medians = times.map((each) => each.sort((a, b) => a - b)[each.length >> 1] ?? NaN);
  return Object.fromEntries(
    medians.map((ms, at) => [apps[at], { ms: ms.toFixed(2), ratio: (ms / (medians[0] ?? NaN)).toFixed(2) }]),
  );
}

const tools = await mcpTools();
const tooleTools = Object.fromEntries(toole.tools.map(({ name, ...tool }) => [name, tool]));
await register("offered", tools);
await register("toole", tooleTools);
console.table({
  "MCP in 4,000 tokens: Mullion": await measure(mcp, loadedBy("offered")),
  "MCP in 4,000 tokens: plain BM25": await measure(mcp, await withinBudget(tools, plainBm25(tools))),
  "ToolE, first five: Mullion": await measure(toole, loadedBy("toole"), 5),
  "ToolE, first five: plain BM25": await measure(toole, plainBm25(tooleTools), 5),
});

const entries = Object.entries(tools);
const fixed = entries.filter((_, at) => at % 26 === 0).slice(0, 20);
await register("20 fixed", Object.fromEntries(fixed), { tools: fixed.map(([name]) => name) });
// Copies of the servers, under other names.
const copies = [...Array(10).keys()].flatMap((n) => entries.map(([name, tool]) => [`${n}-${name}`, tool]));
await register("5,000 offered", Object.fromEntries(copies.slice(0, 5000)));
console.table(await timeTurns(["20 fixed", "offered", "5,000 offered"]));

await runtime.store.close();
rmSync(scratch, { recursive: true });
