import type { Pausable } from "../base/pace.js";
import type { Prices } from "./ledger.js";
import type { Count } from "./message.js";
import { Listing, type Measured, Passage, startsClean } from "./passage.js";
import { hang } from "./quoting.js";
import type { Reason } from "./receipt.js";
import { type Divisible, droppedSection, isBlank, type Section } from "./section.js";

export interface MemoryEntry {
  /** As it stands in the section: it starts clean and ends a line. */
  readonly line: Passage;
  readonly pinned: boolean;
}

export interface Memory {
  /** The app's, in the order written. */
  readonly shared: readonly MemoryEntry[];
  /** The subject's, oldest first. */
  readonly own: readonly MemoryEntry[];
  /** Scores `shared` and then `own` against the brief. It is called only when something has to go. */
  readonly relevance: () => Float64Array;
}

const MEMORY = new Listing("memory");

export function ownEntry(text: string, pinned: boolean): MemoryEntry {
  return { line: Passage.of(`- ${hang(text)}\n`), pinned };
}

/** Splits the app's memory into paragraphs and list items, each with the headings above it. */
export function sharedEntries(memory: string): MemoryEntry[] {
  if (isBlank(memory)) return [];
  const entries: string[] = [];
  let afterBlank = false;
  let onlyHeadings = true;
  let inFence = false;
  for (const line of `${memory.trim()}\n`.split(/(?<=\n)/)) {
    const isHeading = /^#+ /.test(line);
    const opensEntry = afterBlank || isHeading || /^([-*+]|\d+[.)]) /.test(line);
    if (entries.length === 0 || (opensEntry && startsClean(line) && !onlyHeadings && !inFence)) {
      entries.push(startsClean(line) ? line : `- ${line}`);
      onlyHeadings = true;
    } else {
      entries.push(`${entries.pop()}${line}`);
    }
    afterBlank = isBlank(line);
    onlyHeadings &&= isHeading || afterBlank;
    if (/^(```|~~~)/.test(line)) inFence = !inFence;
  }
  return entries.map((text) => ({ line: Passage.fixed(text), pinned: false }));
}

/** The `memory` section. It loses whole entries: the pinned stay first, then the most relevant, then the newest. */
export function* measureMemory(memory: Memory, budgetTokens: number, prices: Prices): Pausable<Divisible> {
  for (const entries of [memory.shared, memory.own])
    for (const { line } of entries) yield* line.measure(prices);
  return { kind: "memory", within: (place) => fitMemory(memory, budgetTokens, prices, place) };
}

function fitMemory(
  memory: Memory,
  budgetTokens: number,
  { count, weigh }: Prices,
  place: (candidate: Measured) => boolean,
): Section | undefined {
  const entries = [...memory.shared, ...memory.own];
  if (entries.length === 0) return undefined;

  const whole = (by: Count): Measured =>
    MEMORY.measure(entries.reduce((sum, { line }) => sum + line.tokens(by), 0));
  const fullTokens = whole(count).tokens(count);
  const passageOf = (kept: readonly MemoryEntry[]): Passage =>
    MEMORY.around(
      kept.flatMap(({ line }) => line.chunks),
      kept.some(({ line }) => line.repaired),
    );
  if (fullTokens <= budgetTokens && place(whole(weigh))) {
    const receipt = { id: "memory", budgetTokens, usedTokens: fullTokens, fit: "kept" } as const;
    return { kind: "memory", passage: passageOf(entries), receipt };
  }

  const kept = new Set<MemoryEntry>();
  let keptTokens = 0;
  let keptWeight = 0;
  let reason: Reason = "section-budget";
  for (const entry of byPriority(memory)) {
    if (MEMORY.measure(keptTokens + entry.line.tokens(count)).tokens(count) > budgetTokens) continue;
    if (place(MEMORY.measure(keptWeight + entry.line.tokens(weigh)))) {
      kept.add(entry);
      keptTokens += entry.line.tokens(count);
      keptWeight += entry.line.tokens(weigh);
    } else {
      reason = "window-limit";
    }
  }

  const loss = { reason, fullTokens, keptEntries: kept.size, droppedEntries: entries.length - kept.size };
  if (kept.size === 0) return droppedSection("memory", { id: "memory", budgetTokens, ...loss });
  const usedTokens = MEMORY.measure(keptTokens).tokens(count);
  return {
    kind: "memory",
    passage: passageOf(entries.filter((entry) => kept.has(entry))),
    receipt: { id: "memory", budgetTokens, usedTokens, fit: "cut", ...loss },
  };
}

function byPriority({ shared, own, relevance }: Memory): MemoryEntry[] {
  const scores = relevance();
  const scored = [...shared, ...own].map((entry, place) => ({ entry, score: scores[place] ?? 0 }));
  return [...scored.slice(shared.length).reverse(), ...scored.slice(0, shared.length)]
    .sort((a, b) => Number(b.entry.pinned) - Number(a.entry.pinned) || b.score - a.score)
    .map(({ entry }) => entry);
}
