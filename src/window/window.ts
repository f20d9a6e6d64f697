import type { Shown } from "../core/exchange.js";
import type { HistoryReceipt, Repair, Spend, Warning } from "../core/receipt.js";
import type { Reuse } from "../core/reuse.js";
import type { TurnInputs } from "./inputs.js";
import type { SentMessages } from "./render/past-exchange.js";
import type { Renderer, WrittenMessages } from "./render/renderer.js";
import type { RenderedBlock, RenderedSection } from "./render/section.js";
import type { RenderedTools } from "./render/tools.js";
import type { Trace } from "./trace.js";

/** What a model is given, in the order that it reads it. Counts are raw. */
export interface Prompt {
  readonly renderer: Renderer;
  readonly tools: RenderedTools;
  /** The sections that are present, joined into the strings that are sent. */
  readonly blocks: readonly RenderedBlock[];
  readonly past: readonly SentMessages[];
  /** The brief and the loop: in our own shape, and as they are sent. */
  readonly turn: { readonly shown: readonly Shown[]; readonly items: WrittenMessages["items"] };
  readonly spend: Spend;
}

/** All that one model call is given, and the account of what was left out. */
export interface Window extends Prompt {
  readonly inputs: TurnInputs;
  /** The dropped included. */
  readonly sections: readonly RenderedSection[];
  readonly history: HistoryReceipt;
  /** The first past message that was considered. */
  readonly reachedSeq: number;
  /** Of the sections and the turn. Tools and past exchanges bring their own. */
  readonly repairs: readonly Repair[];
  readonly warnings: readonly Warning[];
  readonly reuse: Reuse;
  readonly trace: Trace;
}
