// Plays a real coding session with and without folding. docs/long-loops.md gives the method.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { installPeers } from "../trimmers/libraries.js";
import { play, type Run } from "./mullion.js";
import { type MakeClearer, playPeer } from "./peer.js";
import { readSession, scriptOf, textBytesOf } from "./session.js";
import type { Tally } from "./tally.js";

const { data, only } = new Command("npm run bench:folding --")
  .option("--data <folder>", "the data set", fileURLToPath(new URL("../../../shared/data/", import.meta.url)))
  .option("--only <parts...>", "any of windows, peers, time and disk", ["windows", "peers", "time", "disk"])
  .parse()
  .opts<{ data: string; only: string[] }>();

const OUTPUT_TOKENS = 4096;
const session = readSession(data);
const scripts = { "own turns": scriptOf(session, false), "one turn": scriptOf(session, true) };
const round = (value: number, digits = 2): number => Number(value.toFixed(digits));

async function compareWindows(): Promise<void> {
  const peersPath = "../peers/clearers.js";
  if (only.includes("peers")) installPeers();
  const peers = only.includes("peers")
    ? ((await import(peersPath)) as { CLEARERS: Record<string, MakeClearer> }).CLEARERS
    : {};
  const rows: Record<string, object> = {};
  for (const [shape, script] of Object.entries(scripts)) {
    for (const contextTokens of [16_000, 32_000, 128_000]) {
      const plain = await play({ script, contextTokens, folding: false });
      const add = (way: string, tally: Tally, run?: Run): void => {
        rows[`${shape}, ${contextTokens / 1000}k, ${way}`] = {
          refused: run?.refused,
          "no history: openings": run?.noHistory.openings,
          steps: run?.noHistory.steps,
          "reuse %": round(100 * tally.reuse, 1),
          cost: round(tally.cost / plain.tally.cost),
          "user messages": round(tally.userMessages, 1),
        };
      };
      add("no folding", plain.tally, plain);
      const folded = await play({ script, contextTokens, folding: true });
      add("folding", folded.tally, folded);
      for (const [name, make] of Object.entries(peers))
        add(name, await playPeer(script, contextTokens - OUTPUT_TOKENS, make));
    }
  }
  console.table(rows);
  console.log(
    "Cost is against no folding. Reuse is an upper bound on cache hits, and no model judged an answer.",
  );
}

const STEPS_COMPARED = 20;
const ROUNDS = 5;
const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >>> 1] ?? NaN;

/** Steps 350 to 369, against the first twenty whose windows are at least 90% as large, or else the twenty largest before them. */
async function compareTimes(): Promise<void> {
  const rows: Record<string, object> = {};
  for (const contextTokens of [32_000, 128_000]) {
    for (const folding of [false, true]) {
      const runs: Run["steps"][] = [];
      for (let n = 0; n < ROUNDS; n++)
        runs.push(
          (await play({ script: scripts["one turn"], contextTokens, folding, timeOnly: true })).steps,
        );
      const steps = (runs[0] ?? []).map(({ tokens }, at) => ({
        step: at + 1,
        tokens,
        ms: median(runs.map((each) => each[at]?.ms ?? NaN)),
      }));
      const late = steps.splice(-STEPS_COMPARED);
      const tokens = median(late.map((each) => each.tokens));
      const asLarge = steps.filter((each) => each.tokens >= 0.9 * tokens);
      const early = (
        asLarge.length >= STEPS_COMPARED ? asLarge : steps.toSorted((a, b) => b.tokens - a.tokens)
      ).slice(0, STEPS_COMPARED);
      const [earlyMs, lateMs] = [early, late].map((some) => median(some.map(({ ms }) => ms))) as [
        number,
        number,
      ];
      rows[`${contextTokens / 1000}k, ${folding ? "folding" : "no folding"}`] = {
        "early step": median(early.map(({ step }) => step)),
        "its tokens": median(early.map((each) => each.tokens)),
        "its ms": round(earlyMs),
        "late tokens": tokens,
        "late ms": round(lateMs),
        ratio: round(lateMs / earlyMs),
      };
    }
  }
  console.table(rows);
}

async function compareDisk(): Promise<void> {
  const cache = fileURLToPath(new URL("../../.cache/bench/", import.meta.url));
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "folding-"));
  const empty =
    (await play({ script: [], contextTokens: 128_000, folding: false, db: join(folder, "empty.db") }))
      .diskBytes ?? 0;
  const rows: Record<string, object> = {};
  for (const [shape, script] of Object.entries(scripts)) {
    for (const folding of [false, true]) {
      const name = `${shape}, 128k, ${folding ? "folding" : "no folding"}`;
      const { diskBytes = 0 } = await play({
        script,
        contextTokens: 128_000,
        folding,
        db: join(folder, `${name}.db`),
        timeOnly: true,
      });
      rows[name] = {
        kB: Math.round((diskBytes - empty) / 1000),
        "times its text": round((diskBytes - empty) / textBytesOf(session)),
      };
    }
  }
  rmSync(folder, { recursive: true });
  console.table(rows);
}

if (only.includes("windows")) await compareWindows();
if (only.includes("time")) await compareTimes();
if (only.includes("disk")) await compareDisk();
