// Prints what ranking by meaning adds to words: npm run bench:meaning -- --help
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { loadFolder } from "../../src/definition/folder/index.js";
import { createRuntime } from "../../src/index.js";
import { passagesOf } from "../../src/runtime/embeddings/passages.js";
import { textOf } from "../../src/search/catalogue-index.js";
import type { Row } from "../report/findings.js";
import { formatTable } from "../report/print.js";
import { recallBy, shareFound } from "./evidence.js";
import { rememberingProxy } from "./remembering-proxy.js";
import { locomo } from "./sets.js";
import { fill, medians, type Mullion, ratio, turnOf } from "./speed.js";

const { url, model, cache, data, only } = new Command("npm run bench:meaning --")
  .requiredOption("--url <url>", "an OpenAI-compatible server, such as http://127.0.0.1:8080/v1")
  .requiredOption("--model <name>", "its model")
  .option("--cache <file>", "keeps this model's vectors between runs")
  .option("--data <folder>", "the data set", fileURLToPath(new URL("../../../shared/data", import.meta.url)))
  .addOption(new Option("--only <part>", "one part").choices(["recall", "tools", "turns"]))
  .parse()
  .opts<{ url: string; model: string; cache?: string; data: string; only?: string }>();
const wants = (part: string): boolean => only === undefined || only === part;

const proxy = await rememberingProxy(url, model, cache);
const chats = locomo(data);
const learn = (texts: string[], most?: number) =>
  proxy.learn(texts.flatMap((text) => passagesOf(text, most)));
const folder = mkdtempSync(join(tmpdir(), "mullion-meaning-"));

/** The same app by words alone, and with meaning. */
async function withBoth<Result>(
  definition: object,
  work: (both: Mullion[]) => Promise<Result>,
): Promise<Result> {
  const both = await Promise.all(
    [undefined, { upstream: "local", model }].map((embeddings) =>
      createRuntime({
        ...definition,
        defaults: { format: "openai-chat", model: "gpt-4o", embeddings },
        upstreams: { local: { url: proxy.url } },
        db: join(mkdtempSync(join(folder, "store-")), "mullion.db"),
      }),
    ),
  );
  return work(both).finally(() => Promise.all(both.map((mullion) => mullion.close())));
}

async function compare(
  name: string,
  target: number,
  definition: object,
  share: (mullion: Mullion) => Promise<number>,
) {
  const [words = 0, meaning = 0] = await withBoth(definition, async (both) => {
    const shares: number[] = [];
    for (const mullion of both) shares.push(await share(mullion));
    return shares;
  });
  return { name, words, "with meaning": meaning, target };
}

interface Catalogue {
  readonly tools: {
    server?: string;
    name: string;
    description?: string;
    inputSchema?: object;
    examples?: string[];
  }[];
  readonly tasks: { brief: string; needs: string[] }[];
}

/** As a user would declare them: each server's list in a file. */
async function asInAFolder(tools: Catalogue["tools"]): Promise<Record<string, object>> {
  const app = join(folder, "app");
  mkdirSync(join(app, "tools"), { recursive: true });
  for (const server of new Set(tools.map((tool) => tool.server)))
    writeFileSync(
      join(app, "tools", `${server}.json`),
      JSON.stringify(tools.filter((tool) => tool.server === server)),
    );
  return ((await loadFolder(app)).definition as { tools: Record<string, object> }).tools;
}

async function compareTools(name: string, target: number, file: string, first?: number): Promise<Row> {
  const { tools, tasks }: Catalogue = JSON.parse(readFileSync(join(data, "catalogues", file), "utf8"));
  const declared = tools[0]?.server
    ? await asInAFolder(tools)
    : Object.fromEntries(tools.map(({ name, ...tool }) => [name, tool]));
  await learn(Object.entries(declared).map(([name, tool]) => textOf({ description: "", ...tool, name })));
  await learn(
    tasks.map(({ brief }) => brief),
    2,
  );
  const definition = { tools: declared, agents: { a: { offerTools: ["*"] } } };
  return compare(name, target, definition, async (mullion) => {
    await proxy.quiet();
    let found = 0;
    for (const { brief, needs } of tasks) {
      const { receipt } = await mullion.turn({ agent: "a", brief, dryRun: true });
      const loaded = receipt.catalogue?.loaded.slice(0, first).map((tool) => tool.replace(/^.*?__/, ""));
      found += needs.filter((tool) => loaded?.includes(tool)).length;
    }
    return (100 * found) / tasks.flatMap(({ needs }) => needs).length;
  });
}

try {
  const rows: Row[] = [];
  if (only !== "tools") {
    await learn(
      chats.flatMap(({ questions }) => questions.map(({ question }) => question)),
      2,
    );
    await learn(
      chats.flatMap(({ sessions }) => sessions.flat().map(({ name, content }) => `${name}: ${content}`)),
    );
  }
  if (wants("recall")) {
    const share = (mullion: Mullion) => shareFound("chat", chats, 2000, recallBy(mullion, proxy.quiet));
    rows.push(await compare("LoCoMo evidence in 2,000 tokens", 90, {}, share));
  }
  if (wants("tools")) {
    rows.push(await compareTools("Needed MCP tools in 4,000 tokens", 70, "mcp.json"));
    rows.push(await compareTools("ToolE, among the first five", 85, "toole.json", 5));
  }
  if (rows.length > 0) console.log(formatTable({ title: `Per cent found with ${model}`, rows }));
  if (wants("turns")) {
    const [words, meaning] = await withBoth({}, async (both) => {
      for (const mullion of both) await fill(mullion, chats, "ada", 10_000);
      await proxy.quiet();
      return medians(
        300,
        both.map((mullion) => turnOf(mullion, chats, "ada", 2000)),
      );
    });
    const name = "A turn for 10,000 messages against words alone, with the call but not the model";
    console.log(formatTable({ title: "Median times", rows: [ratio(name, meaning, words, 2)] }));
  }
} finally {
  rmSync(folder, { recursive: true });
}
