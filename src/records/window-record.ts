import type { JsonObject } from "../base/json.js";
import type { ReceiptHead, SectionReceipt } from "../core/receipt.js";
import type { Usage } from "../core/usage.js";
import type { StoredSubject, StoredWindow } from "../store/store.js";
import type { HistoryStart, Trace } from "../window/trace.js";
import type { Packed } from "./pack.js";

// These types are the stored format. Every later release must read what this one writes: add optional
// members, and never change what one means.

/** What a turn saw beyond its request: all that it takes to assemble it again. */
export interface Snapshot {
  /** Messages in the conversation, stored or held. */
  readonly length: number;
  /** How often the stored session had been edited. Absent for 0. */
  readonly edits?: number;
  /** With `afterSeq`: the length of the whole session. */
  readonly fullLength?: number;
  /** The latest stored summary. */
  readonly summaryRevision?: number;
  readonly subject?: StoredSubject;
  /** Absent where recall was off. */
  readonly index?: SeenIndex;
  /** Absent where nothing was ranked by meaning. */
  readonly meaning?: SeenMeaning;
  /** A child turn's scope. */
  readonly scope?: JsonObject;
  /** Where the window before began, if that bound this one. */
  readonly cut?: HistoryStart;
}

/** The state of the search index. It has no epoch while it is empty. */
export interface SeenIndex {
  readonly epoch?: string;
  readonly revision: number;
}

export interface SeenMeaning {
  /** A hash of the setting `embeddings`. */
  readonly model: number;
  /** The texts that were nearest the brief, from `writeMeaning`. */
  readonly near: string;
  readonly failure?: string;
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
    readonly seen: Snapshot;
  };
  /** At a step: the messages that it added. */
  readonly messages?: Packed;
  /** At a step: what the window before was billed, or null. Earlier releases kept it only in `input`. */
  readonly usage?: Usage | null;
}

/** Most sections are kept whole, and are stored as their id, their tokens and any budget. */
type StoredSection = SectionReceipt | readonly [id: string, usedTokens: number, budgetTokens?: number];

type StoredContent = Omit<Content, "receipt"> & {
  readonly receipt: Omit<ReceiptHead, "sections"> & { readonly sections: readonly StoredSection[] };
};

/** A record is the JSON array `[trace, content]`. Its one line break lets the next turn parse the trace alone. */
export function writeRecord(trace: Trace, content: Content): string {
  const receipt = { ...content.receipt, sections: content.receipt.sections.map(shorten) };
  const stored: StoredContent = { ...content, receipt };
  return `[${JSON.stringify(trace)}\n,${JSON.stringify(stored)}]`;
}

export function parseTrace({ record }: StoredWindow): Trace {
  return JSON.parse(record.slice(1, record.indexOf("\n"))) as Trace;
}

export function parseRecord({ record }: StoredWindow): WindowRecord {
  const [trace, content] = JSON.parse(record) as [Trace, StoredContent];
  const receipt = Object.assign(content.receipt, { sections: content.receipt.sections.map(expand) });
  return Object.assign(content, trace, { receipt });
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
