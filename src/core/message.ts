import type { JsonObject } from "../base/json.js";

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The text that the model wrote. It may be broken JSON. */
  readonly arguments: string;
}

/** An image or a file, given by exactly one of `data`, `url` and `fileId`. It is never fetched. */
export interface Attachment {
  readonly kind: "image" | "file";
  readonly mediaType?: string;
  /** Base64. */
  readonly data?: string;
  readonly url?: string;
  /** An upload that only `provider` can read. */
  readonly fileId?: string;
  readonly provider?: string;
  readonly name?: string;
  readonly detail?: string;
  /** The caller's own figure for its cost, used in place of the estimate. */
  readonly tokens?: number;
}

/** Opaque to all but the provider that made it. */
export interface Reasoning {
  readonly provider: string;
  readonly blocks?: readonly JsonObject[];
}

export interface Message {
  readonly role: "user" | "assistant" | "tool";
  readonly content: string;
  readonly name?: string;
  readonly toolCalls?: readonly ToolCall[];
  readonly toolCallId?: string;
  readonly isError?: boolean;
  readonly attachments?: readonly Attachment[];
  readonly reasoning?: Reasoning;
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
}

/** A real token count of a text. */
export type Count = (text: string) => number;
