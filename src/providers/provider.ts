import type { JsonObject } from "../base/json.js";
import type { Pausable } from "../base/pace.js";
import type { BodySettings, CacheTtl } from "../core/body-settings.js";
import type { Shown } from "../core/exchange.js";
import type { Attachment, Count, Message, ToolSpec } from "../core/message.js";
import type { Model } from "../core/model.js";
import type { Repair, Warning } from "../core/receipt.js";
import type { ProviderFormat } from "../core/settings.js";

/** Entries of a body's message or tool list, and what had to change for the provider to take them. */
export interface Written {
  /** May hold `RawJson`. */
  readonly items: readonly JsonObject[];
  /** `seq` is here an index into the messages given. */
  readonly repairs: readonly Repair[];
  /** Those of the messages' attachments for which a note stands in. */
  readonly omitted?: readonly Attachment[];
}

export interface WrittenTools extends Written {
  readonly warnings: readonly Warning[];
}

/** The JSON Pointer of a tool where its caller wrote it. */
export type ToolPath = (tool: ToolSpec, index: number) => string;

export interface SettingsContext {
  readonly model: Model;
  readonly toolNames: readonly string[];
  readonly outputTokens: number;
  readonly marksCache: boolean;
}

/** A turn's settings, as one model takes them. */
export interface WrittenSettings {
  /** Whether the body offers any tool. */
  readonly hasTools: boolean;
  /** The provider's own, which follow the turn's. */
  readonly tools: readonly JsonObject[];
  /** Merged into the body. */
  readonly fields: JsonObject;
  readonly cacheTtl?: CacheTtl;
  /** Whether the fields have the provider mark the prompt's end, which takes one of a request's four marks. */
  readonly marksEnd: boolean;
  readonly repairs: readonly Repair[];
  readonly warnings: readonly Warning[];
}

export interface WriteOptions {
  readonly model: Model;
  /** Whether the body will offer any tool. */
  readonly hasTools: boolean;
  /** True for the turn's own exchange, which ends the body. After a past one comes a user message. */
  readonly current: boolean;
  /** The exchange's place in the conversation. It tells apart two that are alike, where names must differ. */
  readonly firstSeq?: number;
  /** Text for just before the first message. It is written as a string of its own, unchanged. */
  readonly context?: string;
}

export interface BodyParts {
  readonly model: Model;
  readonly system: string;
  /** Opaque: an entry may stand for several items. Empty where there are none. */
  readonly tools: readonly unknown[];
  readonly messages: readonly unknown[];
  /** Only Anthropic takes a cap of 0, which warms its cache. Elsewhere that is left out or refused. */
  readonly outputTokens: number;
  /** In the cache layout. `key` is the same for windows that share a start, and names nobody. */
  readonly cache?: { readonly key: string };
  readonly settings?: WrittenSettings;
}

/**
 * One provider's wire format. All of it is pure.
 *
 * A body is written exchange by exchange, so that each is rendered, counted and stored once: the items of
 * any past exchanges, then those of the current one, must make a list that the provider takes.
 *
 * Counts are whole numbers and add up: `countRequest` of a body is `countFrame` of its tools, plus
 * `countSystem`, plus `countMessages` of each exchange. Cache marks cost nothing.
 */
export interface Provider {
  readonly format: ProviderFormat;

  /**
   * Reads messages as the provider's SDK returns them. Faults are defects with paths under `path`.
   * With `keepsUnknown`, a part that we have no field for is no fault: it is kept for this format alone.
   */
  readMessages(messages: readonly unknown[], path: string, keepsUnknown?: boolean): Message[];
  /** The same, for a list that may be long. */
  readInSlices(messages: readonly unknown[], path: string, keepsUnknown?: boolean): Pausable<Message[]>;

  /** A name that the provider takes: itself where it can be, else one that no other name maps to. */
  toolName(name: string): string;

  /** One item for each tool, in order. */
  writeTools(tools: readonly ToolSpec[], model: Model, pathOf?: ToolPath): WrittenTools;

  /** Also refuses what the model cannot do: more tools than it takes, or a choice that it lacks. */
  writeSettings(settings: BodySettings, context: SettingsContext): WrittenSettings;

  /** Refuses attachments that the model cannot take, while their sender can still send something else. */
  checkBrief(brief: Message, model: Model): void;

  /**
   * The oldest attachments, which must be withheld for a window that ends in these messages to meet the
   * model's caps on images, documents and bytes. `inBatches` gives up more, and so changes less often.
   */
  overCaps(shown: readonly Shown[], model: Model, inBatches: boolean): ReadonlySet<Attachment>;

  /** The message without this provider's thinking, or the same object. The provider's other work stays. */
  readonly withoutThinking: (message: Message) => Message;

  /**
   * Writes one exchange. Its text is well formed; its call ids are unique in the window; each call has
   * one result, right after it and in call order; and each result has its `toolCallId`. Only
   * the conversation's first exchange can open with something other than a user message.
   */
  writeMessages(messages: readonly Message[], options: WriteOptions): Written;

  /** An exchange's items with one cache mark, as near their end as the model takes one. The rest are the same objects. */
  markCache(items: readonly JsonObject[], model: Model, ttl?: CacheTtl): readonly JsonObject[];

  /** With `cache`, marks the end of the system text: one mark, since messages may carry three. */
  writeBody(parts: BodyParts): JsonObject;

  /** What a body costs apart from its system text and messages: the tools and the fixed framing. */
  countFrame(tools: readonly JsonObject[], model: Model, count: Count): number;

  /** What system text of so many real tokens costs. Never falls as `tokens` grows. */
  countSystem(tokens: number, model: Model): number;

  /** What a `context` of so many real tokens adds to its exchange. Never falls as `tokens` grows. */
  countContext(tokens: number, model: Model): number;

  countMessages(items: readonly JsonObject[], model: Model, count: Count): number;

  /** Counts any body of this format, whoever wrote it. Faults are defects with paths under `/request`. */
  countRequest(request: JsonObject, model: Model, count: Count): number;

  /** A `count-partial` warning where the bill will hold more than the body does. */
  uncounted(request: JsonObject, model: Model): Warning[];
}
