import type { TurnLosses } from "../../../schemas/usage.js";
import type { ReceiptHead } from "../../core/receipt.js";
import type { Usage } from "../../core/usage.js";
import type { WindowRecord } from "../../records/window-record.js";
import type { TurnHead } from "../../store/store.js";
import type { Share, Sums } from "../../store/contract/usage.js";
import type { Target } from "../../window/plan.js";

// These types are stored. Add optional members, and never change what one means.

/** All that lists and totals tell of a turn, over all its windows. It holds no user's text. */
export interface Tally {
  readonly app: string;
  readonly createdAt: number;
  readonly agent?: string;
  readonly version: string;
  /** That of the opening. */
  readonly model?: string;
  /** The last window that is counted. The next report of usage is for it. */
  readonly latest: Sent;
  readonly finished?: true;
  /** Our own counts, by part of the window and by kind of section. */
  readonly spend: Partial<Sums>;
  readonly losses?: TurnLosses;
  readonly calls: readonly BilledCall[];
  readonly feedback: readonly { readonly name: string; readonly value: number }[];
}

/** A window, as far as its price depends on it. */
export interface Sent extends Pick<Target, "model" | "format"> {
  readonly step: number;
}

export interface BilledCall {
  readonly step: number;
  readonly model?: string;
  readonly usage: Usage;
  /** In billionths of a dollar. Absent where the price is not known. */
  readonly cost?: number;
  /** Mullion made the call itself. Usage that is reported for the same window is then a repetition. */
  readonly own?: true;
}

export type CountedWindow = Pick<WindowRecord, "target" | "receipt" | "traceparent">;

/** What a turn's first tally is made from. */
export interface CountedOpening {
  readonly head: TurnHead;
  readonly window: CountedWindow;
  readonly brief: string;
}

/** A tally that is yet to be stored. */
export interface Tallied {
  readonly tally: Tally;
  /** Of the windows that the stored tally lacks. */
  readonly marks: readonly string[];
  /** Where the opening is among them. */
  readonly brief?: string;
}

export const BILLION = 1e9;
export const MILLION = 1e6;

export const NO_LOSSES: TurnLosses = {
  cut: [],
  dropped: [],
  droppedMessages: 0,
  cacheBrokenBy: [],
  warnings: [],
};

/** By the start of a section's id. Any other, but for the brief and a transcript, is part of the prompt. */
const SECTION_MEASURES = new Map<string, keyof Sums>([
  ["skill", "skills"],
  ["skills", "skills"],
  ["render", "state"],
  ["memory", "memory"],
  ["recall", "recall"],
  ["doc", "documents"],
  ["summary", "summary"],
]);

export function withSpend(before: Tally["spend"], { spend, sections }: ReceiptHead): Tally["spend"] {
  const after = Object.assign({}, before);
  const add = (measure: keyof Sums, tokens: number): void => {
    if (tokens > 0) after[measure] = (after[measure] ?? 0) + tokens;
  };
  for (const [part, tokens] of Object.entries(spend)) add(part as keyof typeof spend, tokens);
  for (const { id, usedTokens } of sections) {
    if (id !== "user" && id !== "conversation")
      add(SECTION_MEASURES.get(id.split(".")[0] ?? "") ?? "prompt", usedTokens);
  }
  return after;
}

/** What is lost apart from sections and history, by the warning that tells of it. */
const CUT_BY = { "result-cut": "results", "argument-cut": "arguments", "text-cut": "texts" };
const DROPPED_BY = { "calls-left-out": "calls" };

export function withLosses(before: TurnLosses | undefined, receipt: ReceiptHead): TurnLosses | undefined {
  const { cut, dropped, droppedMessages, cacheBrokenBy, warnings } = before ?? NO_LOSSES;
  const { sections, history, cache } = receipt;
  const codes = receipt.warnings.map(({ code }) => code);
  const fitted = (fit: string): string[] =>
    sections.filter((section) => section.fit === fit).map(({ id }) => id);
  const lostBy = (losses: Record<string, string>): string[] => codes.flatMap((code) => losses[code] ?? []);
  const after = {
    cut: union(cut, fitted("cut"), lostBy(CUT_BY)),
    dropped: union(dropped, fitted("dropped"), history.dropped > 0 ? ["history"] : [], lostBy(DROPPED_BY)),
    cacheBrokenBy: union(cacheBrokenBy, cache.brokenBy === null ? [] : [cache.brokenBy]),
    warnings: union(warnings, codes),
    droppedMessages: Math.max(droppedMessages, history.dropped),
  };
  return after.cut.length + after.dropped.length + after.cacheBrokenBy.length + after.warnings.length === 0
    ? undefined
    : after;
}

function union(first: string[], ...more: readonly string[][]): string[] {
  const all = first.concat(...more);
  return all.length > 1 ? [...new Set(all)] : all;
}

export function isCut({ losses = NO_LOSSES }: Tally): boolean {
  return losses.cut.length + losses.dropped.length > 0;
}

/** A call counts under the model that it went to, and all else under the model of the opening. */
export function sharesOf(tally: Tally): Share[] {
  const { agent, version, model } = tally;
  const calls = tally.calls.map(({ model: called, usage, cost }) => ({
    agent,
    version,
    model: called,
    sums: {
      calls: 1,
      unpriced_calls: cost === undefined ? 1 : 0,
      input: usage.inputTokens,
      cached: usage.cachedTokens,
      written: usage.cacheWriteTokens,
      output: usage.outputTokens,
      reasoning: usage.reasoningTokens,
      cost,
    },
  }));
  const ratings = tally.feedback.map(({ name, value }) => ({
    agent,
    version,
    model,
    feedback: name,
    sums: { ratings: 1, rated: Math.round(value * MILLION) },
  }));
  const sums = { turns: 1, cut_turns: isCut(tally) ? 1 : 0, ...tally.spend };
  return [{ agent, version, model, sums }, ...calls, ...ratings];
}

/** What a list can find a turn by. */
export function mark(
  kind: "model" | "version" | "cut" | "warning" | "trace" | "feedback",
  ...of: readonly unknown[]
): string {
  return JSON.stringify([kind, ...of]);
}

export function marksOf(tally: Tally): string[] {
  return [
    mark("version", tally.version),
    ...(isCut(tally) ? [mark("cut")] : []),
    ...(tally.losses?.warnings ?? []).map((code) => mark("warning", code)),
    ...tally.feedback.flatMap(({ name, value }) => [mark("feedback", name), mark("feedback", name, value)]),
  ];
}
