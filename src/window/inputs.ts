import type { AssemblyRequest } from "../core/assemble.js";
import type { ClientTurn } from "../core/client.js";
import type { Scope } from "../core/definition.js";
import type { Exchange } from "../core/exchange.js";
import type { Memory } from "../core/memory.js";
import { type Attachment, type Message, type ToolSpec, opensExchange } from "../core/message.js";
import type { Recall } from "../core/recall.js";
import type { HistoryReceipt, ListedSkills, Recalled, Warning } from "../core/receipt.js";
import type { Summary } from "../core/summary.js";
import type { OfferedTools, ToolRequest } from "../core/tools.js";
import type { Catalogue } from "./catalogue/catalogue.js";
import type { Meaning } from "../search/meaning.js";
import type { Plan } from "./plan.js";
import type { Loop } from "./loop.js";
import type { MessageRun } from "./render/message-run.js";
import type { StoredRenderings } from "./render/origin.js";
import type { RenderedSection } from "./render/section.js";
import type { ToolCache } from "./render/tools.js";
import type { Held, Trace } from "./trace.js";
import type { Trims } from "./trim/trim.js";

/** All that a window is made from. An opening, a step and a replay differ only in how they load it. */
export interface TurnInputs {
  readonly id: string;
  /** From 1. Absent at the opening. */
  readonly step?: number;
  readonly session?: string;
  readonly subject?: string;
  readonly plan: Plan;
  /** What reported usage has taught of the model's counts. */
  readonly calibration: number;
  readonly brief?: string;
  readonly attachments?: readonly Attachment[];
  /** The brief as a message, and all that has followed it. */
  readonly loop: Loop;
  readonly contents: Sources | Frozen;
  /** What is near the brief in meaning. */
  readonly meaning?: Meaning;
  readonly catalogue?: Catalogue;
  /** What the window before took from its catalogues, if that binds this one. */
  readonly chosenBefore?: Held;
  readonly conversation: Conversation;
  /** Past exchanges as the window before sent them, where this process has not rendered them itself. */
  readonly renderings?: StoredRenderings;
  /** Where the history has to start, if that is settled. */
  readonly fromSeq?: number;
  /** What the window before did to save room, if that binds this one. */
  readonly trims?: Trims;
  /** The window before, in the turn or the session. */
  readonly previous?: Trace;
  readonly warnings: readonly Warning[];
  readonly toolCache: ToolCache;
}

/** What an opening makes its sections and tools from. */
export interface Sources {
  readonly request: AssemblyRequest & ToolRequest;
  readonly builtins: readonly ToolSpec[];
  readonly scope: Scope;
  /** Its sections, where the session's last turn has made the same. */
  readonly ambient?: readonly RenderedSection[];
  readonly now: number;
  readonly storedState: ReadonlyMap<string, unknown>;
  readonly memory: Memory;
  readonly recall?: Recall;
  readonly summary?: Summary;
  /** A newer one, which takes effect when the history's start next moves. */
  readonly waitingSummary?: Summary;
}

/** What a step keeps of the window before it. */
export interface Frozen {
  readonly sections: readonly RenderedSection[];
  /** Without those loaded from the catalogue. */
  readonly tools: OfferedTools;
  readonly history: HistoryReceipt;
  readonly recalled?: readonly Recalled[];
  readonly skills?: ListedSkills;
}

export function isFrozen(contents: Sources | Frozen): contents is Frozen {
  return "sections" in contents;
}

/** The past of a turn, as far back as it has been read. */
export interface Conversation {
  /** Of the whole conversation, in messages. */
  readonly length: number;
  /** Oldest first. Where the conversation goes further back, the first may lack its start. */
  readonly exchanges: readonly MessageRun[];
  /** Adds about so many tokens to the start of `exchanges`. Absent where all of it is at hand. */
  readEarlier?(tokens: number): Promise<void>;
  /** The same conversation up to an earlier message, to read back from there. */
  upTo?(seq: number): Conversation;
}

/** Whether its start has been read. */
export function isWhole({ firstSeq, messages }: Exchange): boolean {
  return firstSeq === 1 || opensExchange(messages[0]);
}

/** The brief as the first message of its exchange, and what the gateway's client has sent after it. */
export function briefMessages({
  brief,
  attachments,
  client,
}: Pick<TurnInputs, "brief" | "attachments"> & { client?: ClientTurn }): Message[] {
  const { briefForm, loop = [] } = client ?? {};
  if (brief === undefined) return [...loop];
  return [
    { role: "user", content: brief, ...(attachments?.length && { attachments }), ...briefForm },
    ...loop,
  ];
}
