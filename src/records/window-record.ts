import type { JsonObject } from "../base/json.js";
import type { HistoryReceipt, SectionReceipt, Warning } from "../core/receipt.js";
import type { Mark } from "../core/reuse.js";
import type { Shape } from "../core/settings.js";
import type { StoredSubject, StoredWindow } from "../store/store.js";
import type { Packed } from "./pack.js";
import type { Rope } from "../base/rope.js";

// These types are the stored format. Every later release must read what this one writes: add optional
// members, and never change what one means.

/** A receipt but for its repairs, which can be as many as the messages and so are stored in pieces. */
export interface ReceiptHead {
  readonly sections: readonly SectionReceipt[];
  readonly inputTokens: number;
  readonly maxInputTokens: number;
  readonly limitTokens: number;
  readonly spend: Readonly<Record<"tools" | "system" | "history" | "context" | "turn", number>>;
  readonly calibration: number;
  readonly history: HistoryReceipt;
  readonly cache: { readonly reusedTokens: number; readonly brokenBy: string | null };
  readonly warnings: readonly Warning[];
}

/** What a window was made for. A step keeps it, unless it names another format or model. */
export interface Target extends Shape {
  readonly model?: string;
  readonly rawRequest?: boolean;
}

/** Where a window's history began. */
export interface Cut {
  readonly fromSeq: number;
  /** In the cache layout: a fingerprint of the agent, the `memoryWindow` and who holds the history. */
  readonly terms?: string;
  /** A fingerprint of the message there, to tell whether a history that the caller holds has shifted. */
  readonly anchor?: string;
  /** The stored summary that was in effect. */
  readonly summaryRevision?: number;
}

/** What a turn saw beyond its request: all that it takes to assemble it again. */
export interface Seen {
  /** Messages in the conversation, stored or held. */
  readonly length: number;
  /** The latest stored summary. */
  readonly summaryRevision?: number;
  readonly subject?: StoredSubject;
  /** A child turn's scope. */
  readonly scope?: JsonObject;
  /** In the cache layout: where the window before began. */
  readonly cut?: Cut;
}

/** What the next window needs to know of this one. */
export interface Trace {
  readonly target: Target;
  readonly cut: Cut;
  readonly marks: readonly Mark[];
  /** Counts before calibration. */
  readonly raw: { readonly total: number; readonly system: number; readonly context: number };
  /** Signed reasoning before this message is stale. */
  readonly reasoningFromSeq?: number;
}

export type WindowRecord = Trace & Content;

/** What the window was. */
export interface Content {
  /** At an opening, the first are those of `receipt.sections`, in order. */
  readonly texts: readonly Packed[];
  /** The reply up to its receipt. */
  readonly payload: Packed;
  readonly receipt: ReceiptHead;
  readonly repairs: Packed;
  /** The request. */
  readonly input: Packed;
  readonly traceparent?: string;
  readonly opening?: {
    readonly tools: Packed;
    /** The start of a brief that is too long to stand in the record itself. */
    readonly preview?: string;
    readonly seen: Seen;
  };
  /** At a step: the messages that it added. */
  readonly messages?: Packed;
}

/** Most sections are kept whole, and are stored as their id, their tokens and any budget. */
type StoredSection = SectionReceipt | readonly [id: string, usedTokens: number, budgetTokens?: number];

type StoredContent = Omit<Content, "receipt"> & {
  readonly receipt: Omit<ReceiptHead, "sections"> & { readonly sections: readonly StoredSection[] };
};

/** A record is the JSON array `[trace, content]`. Its one line break lets the next turn parse the trace alone. */
export function writeRecord(trace: Trace, content: Content): string {
  const receipt = Object.assign({}, content.receipt, { sections: content.receipt.sections.map(shorten) });
  const stored: StoredContent = Object.assign({}, content, { receipt });
  return `[${JSON.stringify(trace)}\n,${JSON.stringify(stored)}]`;
}

export function parseTrace({ record }: StoredWindow): Trace {
  return JSON.parse(record.slice(1, record.indexOf("\n"))) as Trace;
}

export function parseRecord({ record }: StoredWindow): WindowRecord {
  const [trace, content] = JSON.parse(record) as [Trace, StoredContent];
  return {
    ...trace,
    ...content,
    receipt: { ...content.receipt, sections: content.receipt.sections.map(expand) },
  };
}

function shorten(section: SectionReceipt): StoredSection {
  const { id, usedTokens, budgetTokens, fit } = section;
  if (fit !== "kept") return section;
  return budgetTokens === null ? [id, usedTokens] : [id, usedTokens, budgetTokens];
}

function expand(section: StoredSection): SectionReceipt {
  if ("id" in section) return section;
  const [id, usedTokens, budgetTokens = null] = section;
  return { id, budgetTokens, usedTokens, fit: "kept" };
}

export function openingOf({ opening }: WindowRecord): NonNullable<WindowRecord["opening"]> {
  if (!opening) throw new Error("The first window of a turn has no record of its opening.");
  return opening;
}

export function replyOf(payload: Rope, receipt: ReceiptHead, repairs: Rope): Rope {
  return payload.concat(`,"receipt":${JSON.stringify(receipt).slice(0, -1)},"repairs":`, repairs, "}}");
}

/** Adds members to the JSON of an object that has some. */
export function withMembers(
  object: Rope,
  members: Readonly<Record<string, Rope | string | undefined>>,
): Rope {
  const added = Object.entries(members).flatMap(([key, member]) =>
    member === undefined ? [] : [`,"${key}":`, member].flat(),
  );
  return object.with(-1, (object.at(-1) as string).slice(0, -1)).concat(added, "}");
}
