import { fingerprint } from "../base/fingerprint.js";
import type { Exchange } from "../core/exchange.js";
import type { Choices } from "../core/receipt.js";
import type { Mark } from "../core/reuse.js";
import type { Plan, Target } from "./plan.js";
import type { Trims } from "./trim/trim.js";

// These types are stored. Every later release must read what this one writes: add optional members, and never
// change what one means.

/** What the next window needs to know of this one. */
export interface Trace {
  readonly target: Target;
  readonly cut: HistoryStart;
  readonly marks: readonly Mark[];
  /** Counts before calibration. */
  readonly raw: { readonly total: number; readonly system: number; readonly context: number };
  /** Signed reasoning before this message is stale. */
  readonly reasoningFromSeq?: number;
  /** The step whose record holds the sections, where they have changed since the opening. */
  readonly sectionsAtStep?: number;
}

/** Where a window's history began. */
export interface HistoryStart {
  readonly fromSeq: number;
  /** Where it binds the next turn: a fingerprint of the agent, the `memoryWindow` and who holds the history. */
  readonly terms?: string;
  /** A fingerprint of the message there, to tell whether a history that the caller holds has shifted. */
  readonly anchor?: string;
  /** The stored summary that was in effect. */
  readonly summaryRevision?: number;
  readonly trims?: Trims;
  readonly held?: Held;
}

/** What a window took from its catalogues, which the next keeps so that the prompt's start holds. */
export interface Held {
  readonly tools?: readonly string[];
  /** The budget under which they were loaded. */
  readonly toolTokens: number;
  readonly skills?: readonly string[];
}

export function heldBy({ budget }: Plan, { catalogue, skills }: Choices): Held | undefined {
  return (
    (catalogue ?? skills) && {
      tools: catalogue?.loaded,
      toolTokens: budget.toolTokens,
      skills: skills?.listed,
    }
  );
}

export function startAt(
  plan: Plan,
  first: Exchange | undefined,
  length: number,
  summaryRevision: number | undefined,
  all: Trims,
): HistoryStart {
  const fromSeq = first?.firstSeq ?? length + 1;
  const trims = [all.past, all.loop].some(({ foldBefore, cut }) => foldBefore ?? cut) ? all : undefined;
  if (!remembersStart(plan)) return { fromSeq, summaryRevision, trims };
  return { fromSeq, terms: termsOf(plan), anchor: first && anchorOf(first), summaryRevision, trims };
}

function remembersStart({ layout, settings }: Plan): boolean {
  return layout.holdsStart || settings.folding !== undefined;
}

/** What an opening takes over from the window that binds it, whose loop has since become part of the past. */
export function trimsAfter(plan: Plan, start: HistoryStart | undefined, length: number): Trims | undefined {
  if (!start?.trims || !remembersStart(plan)) return undefined;
  const { past, loop } = start.trims;
  const pointOf = (key: "foldBefore" | "foldAllBefore"): number | undefined =>
    (plan.settings.folding && Math.min(Math.max(past[key] ?? 0, loop[key] ?? 0), length + 1)) || undefined;
  const cut = past.cut && past.cut.firstSeq >= start.fromSeq ? past.cut : undefined;
  return {
    past: { foldBefore: pointOf("foldBefore"), foldAllBefore: pointOf("foldAllBefore"), cut },
    loop: {},
  };
}

/** The start of the session's last window, if it binds this one. */
export function bindingStart(
  plan: Plan,
  start: HistoryStart | undefined,
  { exchanges, length }: { readonly exchanges: readonly Exchange[]; readonly length: number },
): HistoryStart | undefined {
  if (!remembersStart(plan) || start?.terms !== termsOf(plan) || start.fromSeq > length + 1) return undefined;
  if (!plan.isHeld || start.anchor === undefined) return start;
  const first = exchanges.find(({ firstSeq }) => firstSeq === start.fromSeq);
  return first && anchorOf(first) === start.anchor ? start : undefined;
}

// A start binds only under the same terms: a side agent that reads no history must not erase it.
function termsOf({ agentName, memoryWindow, isHeld }: Plan): string {
  return fingerprint(JSON.stringify([agentName, memoryWindow, isHeld]));
}

function anchorOf({ messages }: Exchange): string {
  return fingerprint(messages[0]?.content ?? "");
}
