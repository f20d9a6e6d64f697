import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, constants, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isBuilt } from "../../../scripts/set-up/stamp.js";
import { startPostgres } from "../../support/postgres.ts";

/** Reads a command's flags, whose names and types are those of `defaults`, and ends it after `--minutes`. */
export function startCommand(defaults) {
  const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: "string" }]));
  const flags = { ...defaults };
  for (const [name, text] of Object.entries(parseArgs({ options }).values)) {
    flags[name] = typeof defaults[name] === "number" ? Number(text) : text;
    if (typeof flags[name] === "number" && !(flags[name] > 0)) stop(`--${name} takes a number above 0.`);
  }
  if (!isBuilt) stop("The build is missing or stale. Run: npm run build");

  setTimeout(() => stop("Out of time. Raise --minutes, or ask for less."), flags.minutes * 60_000).unref();
  // Only an ordinary exit runs the handlers that clean up.
  for (const name of ["SIGINT", "SIGTERM"])
    process.on(name, () => process.exit(128 + constants.signals[name]));
  console.log(
    `Node ${process.versions.node}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`,
  );
  return flags;
}

function stop(message) {
  console.error(message);
  process.exit(2);
}

/** Prints what was missed, and exits with 1 if anything was. */
export function finishCommand(misses) {
  for (const miss of misses.slice(0, 30)) console.log(`MISS ${miss}`);
  console.log(misses.length === 0 ? "Passed." : `${misses.length} missed.`);
  process.stdout.write("", () => process.exit(misses.length === 0 ? 0 : 1));
}

let folder;
let files = 0;
let postgres;

/** A new, empty store of the kind `sqlite` or `postgres`, which is removed when the process exits. */
export async function newStore(kind) {
  if (kind === "postgres") return (await (postgres ??= startPostgres())).createDatabase();
  if (kind !== "sqlite") stop("--store is sqlite or postgres.");
  if (!folder) {
    folder = mkdtempSync(join(tmpdir(), "mullion-stress-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  }
  return join(folder, `${++files}.db`);
}

/** Prints a Markdown table's head, and answers a function that prints a row. */
export function startTable(headings, firstWidth = 0) {
  const widths = headings.map((heading, index) => Math.max(heading.length, index === 0 ? firstWidth : 9));
  const row = (...cells) =>
    console.log(`| ${cells.map((cell, index) => String(cell).padEnd(widths[index])).join(" | ")} |`);
  console.log();
  row(...headings);
  row(...widths.map((width) => "-".repeat(width)));
  return row;
}

export const whole = (number) => Math.round(number).toLocaleString("en");
export const ms = (number) => `${whole(number)} ms`;
export const megabytes = (bytes) => `${whole(bytes / 1e6)} MB`;
