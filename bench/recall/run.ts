// Prints what recall finds and what it costs: npm run bench:recall [-- --help]
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { createRuntime } from "../../src/index.js";
import type { Row } from "../report/findings.js";
import { formatTable } from "../report/print.js";
import { newestFirst, plainBm25, recallBy, shareFound } from "./evidence.js";
import { locomo, withLongAnswers } from "./sets.js";
import { importRatio, memoryRatio, turnRatios } from "./speed.js";

const command = new Command("npm run bench:recall --")
  .option("--data <folder>", "the data set", fileURLToPath(new URL("../../../shared/data", import.meta.url)))
  .addOption(new Option("--only <part>", "one part").choices(["evidence", "turns", "writes"]))
  .option("--others <count>", "other subjects' messages in the crowded store", Number, 1_000_000)
  .option("--release <folder>", "a built checkout with no index, to compare an import with")
  .parse();
const { data, only, others, release } = command.opts<{
  data: string;
  only?: string;
  others: number;
  release?: string;
}>();
if (!existsSync(data)) command.error(`There is no data set at ${data}. Give its folder with --data.`);
const chats = locomo(data);
const wants = (part: string): boolean => only === undefined || only === part;

if (wants("evidence")) {
  const mullion = await createRuntime({});
  const sets = [
    ["LoCoMo", chats, 2000],
    ["Every fourth answer long", withLongAnswers(chats, 4), 8000],
    ["Every answer long", withLongAnswers(chats, 1), 8000],
  ] as const;
  const rows: Row[] = [];
  for (const [name, set, tokens] of sets) {
    rows.push({
      name,
      questions: set.flatMap(({ questions }) => questions).length,
      tokens,
      "newest first": await shareFound(name, set, tokens, newestFirst),
      "plain BM25": await shareFound(name, set, tokens, plainBm25),
      Mullion: await shareFound(name, set, tokens, recallBy(mullion)),
    });
  }
  await mullion.close();
  const notes = ["This measures retrieval. No model was asked."];
  console.log(formatTable({ title: "Per cent of a question's evidence in the window", rows, notes }));
}

const folder = mkdtempSync(join(tmpdir(), "mullion-recall-"));
try {
  const rows = wants("turns") ? await turnRatios(folder, chats, others) : [];
  if (wants("writes")) rows.push(await memoryRatio(chats, 1000), await memoryRatio(chats, 10_000));
  if (wants("writes") && release) rows.push(await importRatio(folder, chats, resolve(release)));
  if (rows.length > 0) console.log(formatTable({ title: "Median times", rows }));
} finally {
  rmSync(folder, { recursive: true });
}
