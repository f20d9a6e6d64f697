import type { JsonObject } from "../../base/json.js";
import type { BodyRules } from "../../core/body-rules.js";
import type { CacheTtl } from "../../core/body-settings.js";
import type { Attachment, ToolCall } from "../../core/message.js";
import type { ProviderFormat, ToolChoice } from "../../core/settings.js";
import type { BodyParts, WriteOptions } from "../provider.js";
import type { NameRule } from "./names.js";
import type { Report } from "./report.js";

/**
 * What one format takes, and how it lays that out. What varies by model is in `BodyRules`. The shared steps
 * of writing read both, so that a format only lays out blocks.
 */
export interface Dialect {
  readonly format: ProviderFormat;
  readonly callId: NameRule;
  readonly toolName: NameRule;
  readonly takesBlankResults?: true;
  readonly takesAssistantMedia?: true;
  readonly needsToolsForCalls?: true;
  readonly dropsPastThinking?: true;
  /** Whether a system message may stand only between the user's turn and the reply to it. */
  readonly systemFollowsUser?: true;
  /** Whether a message may not hold this attachment's block and no text. */
  needsTextBeside?(block: JsonObject): boolean;
  flagsErrors?(rules: BodyRules): boolean;
  /** Whether a result can hold this attachment, on a model whose results can hold any. */
  takesInResult(attachment: Attachment, failed: boolean): boolean;
  /** Whether this block is thinking, and not other work of the provider's. */
  isThinking?(block: JsonObject): boolean;
  /** Those of an exchange's blocks that start work which the provider has not finished. */
  unfinished?(blocks: readonly JsonObject[]): JsonObject[];
  /** Whether a user message, a system message or a result can hold this block of the provider's own. */
  takesBlock?(block: JsonObject, role: "user" | "system" | "tool"): boolean;

  /** The attachment's block, or nothing where it cannot be sent. `seed` differs between attachments. */
  writeAttachment(attachment: Attachment, rules: BodyRules, seed?: () => string): JsonObject | undefined;
  /** A block of `reasoning.blocks` as it goes back, or nothing where the provider would refuse it. */
  writeOpaque(block: JsonObject, writing: Writing): JsonObject | undefined;
  /** Lays out one entry as the provider's items. */
  writeEntry(entry: Outgoing, writing: ExchangeWriting, next: Outgoing | undefined): readonly JsonObject[];
  writeTool(tool: Declared): JsonObject;
  /** The body's fields for a choice, or nothing where the only way to make it is to offer no tools. */
  writeChoice(mode: ToolChoice["mode"], name: string, rules: BodyRules): JsonObject | undefined;
  /** The item with a cache mark at its end, or nothing where none can go there. */
  markCache?(item: JsonObject, rules: BodyRules, ttl?: CacheTtl): JsonObject | undefined;
  writeBody(parts: BodyParts, rules: BodyRules): JsonObject;
}

export interface ExchangeWriting extends WriteOptions {
  readonly dialect: Dialect;
  readonly rules: BodyRules;
  readonly unfinished: ReadonlySet<JsonObject>;
  /** Gathers the attachments that become notes. */
  readonly omitted: Attachment[];
}

/** The writing of one message. */
export interface Writing extends ExchangeWriting {
  readonly report: Report;
  /** Tells apart one file sent twice. */
  readonly seed: () => string;
}

/** A tool that the provider takes. */
export interface Declared {
  readonly name: string;
  readonly description: string | undefined;
  readonly schema: JsonObject;
  readonly strict: true | undefined;
}

/** One block of a message. `extra` is what its provider put beside it; the caller may have changed it. */
export type Fragment = (
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "call"; readonly call: ToolCall }
  | { readonly kind: "media" | "opaque"; readonly block: JsonObject }
) & { readonly extra?: JsonObject; readonly report: Report };

export type CallFragment = Extract<Fragment, { kind: "call" }>;

export interface ToolResult {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  /** Whether the tool failed. Where the provider has no flag for that, the text says so. */
  readonly failed: boolean;
  readonly media: readonly JsonObject[];
  /** The provider's own blocks, where the result came as those. */
  readonly blocks: readonly JsonObject[];
  /** The provider's own name for this kind of result. */
  readonly kind?: string;
  /** Absent where the provider holds the call, and the window does not. */
  readonly answers?: CallFragment;
}

export interface Speech {
  readonly role: "user" | "assistant" | "system";
  /** The speaker's name, or what the provider calls a system message. */
  readonly name?: string;
  readonly fragments: Fragment[];
  /** Whether it ends in work that the provider will go on with. */
  readonly paused?: boolean;
  readonly report: Report;
}

/** A message that the provider will take, or all the results of one message's calls. */
export type Outgoing =
  Speech | { readonly role: "tool"; readonly results: ToolResult[]; readonly report: Report };
