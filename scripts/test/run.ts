// Runs the test files and folders that are named, or all of test/, and prints a line a file, then what failed
// or was skipped, then the total. Of a folder it takes the *.slow.test.ts files with --slow, else the others.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Parser } from "tap-parser";
import { add, emptyTally, summarize, tallyFiles } from "./tally.js";

const TOGETHER = fileURLToPath(new URL("together.ts", import.meta.url));

const { values, positionals } = parseArgs({
  options: { slow: { type: "boolean", default: false }, jobs: { type: "string" } },
  allowPositionals: true,
});

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".test.ts") && name.endsWith(".slow.test.ts") === values.slow)
    .filter((name) => !name.includes("node_modules"))
    .sort()
    .map((name) => join(path, name));
}

const total = emptyTally();

function fail(note: string): void {
  total.failed++;
  total.notes.push(`FAILED ${note}`);
}

async function runTogether(files: readonly string[]): Promise<void> {
  const child = spawn(process.execPath, ["--import", "tsx", TOGETHER], {
    // Each file has a time limit of its own.
    env: { ...process.env, TAP_TIMEOUT: "0", TEST_FILES: JSON.stringify(files) },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const unfinished = new Set(files);
  let failed = 0;
  const parser = new Parser();
  tallyFiles(parser, ({ name, time }, tally) => {
    const seconds = ((time ?? 0) / 1000).toFixed(1);
    console.log(`${tally.failed > 0 ? "FAIL" : "ok  "} ${name} (${summarize(tally)}; ${seconds} s)`);
    add(total, { ...tally, notes: tally.notes.map((note) => note.replace(/$/m, ` [${name}]`)) });
    unfinished.delete(name);
    failed += tally.failed;
  });
  child.stdout.pipe(parser);
  const [[code, signal]] = await Promise.all([once(child, "close"), once(parser, "complete")]);
  for (const file of unfinished) fail(`${file} did not finish: its process ended with ${signal ?? code}.`);
  if (code !== 0 && failed + unfinished.size === 0) fail(`${files.join(", ")} ended with ${signal ?? code}.`);
}

// Loading and warming the service takes longer than most folders do, so the quick ones share a few processes.
const QUICK_PROCESSES = 4;
const files = (positionals.length > 0 ? positionals : ["test"]).flatMap(filesAt);
const folders = [...new Set(files.map(dirname))].map((folder) => files.filter((f) => dirname(f) === folder));
const groups = Array.from({ length: values.slow ? folders.length : QUICK_PROCESSES }, (): string[] => []);
// The largest go first, so that no core is left with one of them at the end.
for (const folder of folders.sort((a, b) => b.length - a.length))
  groups.reduce((least, group) => (group.length < least.length ? group : least)).push(...folder);
const waiting = groups.filter((group) => group.length > 0).values();
await Promise.all(
  Array.from({ length: Number(values.jobs ?? availableParallelism()) }, async () => {
    for (const group of waiting) await runTogether(group);
  }),
);

if (total.passed + total.failed + total.skipped === 0) fail("No test was found.");
console.log(["", ...total.notes, summarize(total)].join("\n"));
process.exitCode = total.failed > 0 ? 1 : 0;
