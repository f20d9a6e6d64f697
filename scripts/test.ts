// Runs tap with these arguments and prints a line a file, then what failed or was skipped, then the total.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Parser } from "tap-parser";
import { add, emptyTally, summarize, tallyFiles } from "./tally.js";

const tap = fileURLToPath(new URL("../node_modules/tap/dist/esm/run.mjs", import.meta.url));
const run = spawn(process.execPath, [tap, "--reporter=tap", ...process.argv.slice(2)], {
  stdio: ["ignore", "pipe", "inherit"],
});

const total = emptyTally();
const parser = new Parser();
tallyFiles(parser, (file, tally) => {
  console.log(`${tally.failed > 0 ? "FAIL" : "ok  "} ${file} (${summarize(tally)})`);
  add(total, { ...tally, notes: tally.notes.map((note) => note.replace(/$/m, ` [${file}]`)) });
});
run.stdout.pipe(parser);
const [[code]] = await Promise.all([once(run, "close"), once(parser, "complete")]);

if (total.failed === 0 && (code !== 0 || total.passed + total.skipped === 0)) {
  total.failed++;
  total.notes.push(`FAILED tap exited with ${code} after ${total.passed} tests.`);
}
console.log(["", ...total.notes, summarize(total)].join("\n"));
process.exitCode = total.failed > 0 ? 1 : 0;
