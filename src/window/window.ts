import type { Choices, HistoryReceipt, Recalled, Repair, Spend, Warning } from "../core/receipt.js";
import type { Reuse } from "../core/reuse.js";
import type { TurnInputs } from "./inputs.js";
import type { SentMessages } from "./render/rendered-run.js";
import type { Renderer } from "./render/renderer.js";
import type { RenderedBlock, RenderedSection } from "./render/section.js";
import type { RenderedTools } from "./render/tools.js";
import type { Trace } from "./trace.js";
import type { Folded } from "./trim/apply.js";

export interface SentRun {
  readonly sent: SentMessages;
  readonly cost: number;
}

/** What a model is given, in the order that it reads it. Counts are raw. */
export interface Prompt {
  readonly renderer: Renderer;
  readonly tools: RenderedTools;
  /** The sections that are present, joined into the strings that are sent. */
  readonly blocks: readonly RenderedBlock[];
  readonly past: readonly SentRun[];
  /** The brief, then the rounds of the loop. */
  readonly turn: readonly SentRun[];
  readonly spend: Spend;
}

/** What was left out or changed. Tools and messages bring their own repairs. */
export interface Account {
  readonly history: HistoryReceipt;
  readonly recalled?: readonly Recalled[];
  readonly choices: Choices;
  readonly folded?: Folded;
  readonly repairs: readonly Repair[];
  readonly warnings: readonly Warning[];
}

/** All that one model call is given, and the account of it. */
export interface Window extends Prompt, Account {
  readonly inputs: TurnInputs;
  /** The dropped included. */
  readonly sections: readonly RenderedSection[];
  /** The first past message that was considered. */
  readonly reachedSeq: number;
  readonly reuse: Reuse;
  readonly trace: Trace;
}
