import type { JsonObject } from "../../base/json.js";
import type { Attachment, ToolCall } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import type { ProviderFormat } from "../../core/settings.js";
import type { NameRule } from "./names.js";
import type { Report } from "./report.js";

/** What a provider takes. The shared steps of writing read it, so that a renderer only lays out blocks. */
export interface Dialect {
  readonly format: ProviderFormat;
  readonly callId: NameRule;
  readonly toolName: NameRule;
  /** Absent where messages have no field for a speaker's name. */
  readonly speakerName?: NameRule;
  /** `user-at-ends`: a user message or results open and end the list. `alternating`: that, and no role repeats. */
  readonly order: "free" | "user-at-ends" | "alternating";
  readonly takesBlankText: boolean;
  readonly takesBlankResults: boolean;
  readonly takesCallsWithoutTools: boolean;
  readonly takesAssistantMedia: boolean;
  /** Whether a message may not hold this attachment's block and no text. */
  needsTextBeside?(block: JsonObject): boolean;
  flagsErrors(model: Model): boolean;
  takesInResult(attachment: Attachment, model: Model): boolean;
  /** The attachment's block, or nothing where it cannot be sent. `seed` differs between attachments. */
  writeAttachment(attachment: Attachment, seed: () => string): JsonObject | undefined;
  /** A block of `reasoning.blocks` as it goes back, or nothing where the provider would refuse it. */
  writeOpaque(block: JsonObject, current: boolean): JsonObject | undefined;
}

/** One block of a message. `extra` is what its provider put beside it; the caller may have changed it. */
export type Fragment = (
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "call"; readonly call: ToolCall }
  | { readonly kind: "media" | "opaque"; readonly block: JsonObject }
) & { readonly extra?: JsonObject; readonly report: Report };

export interface ToolResult {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  /** False where the provider has no flag, and the text says so instead. */
  readonly isError: boolean;
  readonly media: readonly JsonObject[];
}

export interface Speech {
  readonly role: "user" | "assistant";
  readonly name?: string;
  readonly fragments: Fragment[];
  readonly report: Report;
}

/** A message that the provider will take, or all the results of one message's calls. */
export type Outgoing =
  Speech | { readonly role: "tool"; readonly results: ToolResult[]; readonly report: Report };
