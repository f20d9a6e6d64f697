// A process that holds one library and times it when asked, so that no library collects another's garbage.
import type { Sample } from "../measure/sample.js";
import type { ChatMessage } from "../workload/chat.js";
import { newBrief } from "../workload/conversations.js";
import { corpus } from "../workload/corpus.js";
import { type Count, countText } from "./count.js";
import type { Trimmer } from "./trimmer.js";

export type Counting = "own estimate" | "same tokenizer" | "memoised, cold" | "memoised, warm";

export interface Order {
  readonly history: readonly ChatMessage[];
  readonly limitTokens: number;
  readonly counting: Counting;
  readonly ms: number;
}

export interface Timing extends Sample {
  /** Past messages in the window. */
  readonly kept: number;
}

const { trimmer } = (await import(process.argv[2] ?? "")) as { trimmer: Trimmer };

const memo = new Map<string, number>();
const memoised: Count = (text) => {
  let tokens = memo.get(text);
  if (tokens === undefined) memo.set(text, (tokens = countText(text)));
  return tokens;
};

const COUNTS: Readonly<Record<Counting, Count | undefined>> = {
  "own estimate": undefined,
  "same tokenizer": countText,
  "memoised, cold": memoised,
  "memoised, warm": memoised,
};

async function time({ history, limitTokens, counting, ms }: Order): Promise<Timing> {
  const trim = trimmer({ instructions: corpus.instructions, history, limitTokens, count: COUNTS[counting] });
  memo.clear();
  if (counting === "memoised, warm") await trim(newBrief());

  const latencies: number[] = [];
  const before = { at: performance.now(), cpu: process.cpuUsage() };
  let brief: string;
  let window: readonly unknown[];
  do {
    if (counting === "memoised, cold") memo.clear();
    brief = newBrief();
    const startedAt = performance.now();
    window = await trim(brief);
    latencies.push(performance.now() - startedAt);
  } while (performance.now() - before.at < ms);
  const { user, system } = process.cpuUsage(before.cpu);

  const kept = window.length - 2;
  const hasBrief = JSON.stringify(window.at(-1)).includes(JSON.stringify(brief));
  if (!hasBrief || kept <= 0 || kept >= history.length) {
    throw new Error(`It should keep the brief and part of the history. It kept ${kept} past messages.`);
  }
  return {
    latencies,
    ms: performance.now() - before.at,
    cpuMs: (user + system) / 1000,
    clientCpuMs: NaN,
    bytes: NaN,
    kept,
  };
}

process.on("message", (order: Order) => void time(order).then((timing) => process.send?.(timing)));
process.send?.("ready");
