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
  /** Set by `withhold`, for one window, and never stored: a note stands in for it. */
  readonly withheld?: true;
}

/**
 * Opaque to all but the provider that made it. On a user or tool message it holds no reasoning, only notes
 * on the form that the message had.
 */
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
  /** On one that will be stored: when it was said, if the caller told. */
  readonly createdAt?: number;
}

/** No window shows a message's time, and the store keeps it in a column. */
export function withoutTime(message: Message): Message {
  if (message.createdAt === undefined) return message;
  const { createdAt: _, ...rest } = message;
  return rest;
}

/** The provider's own name for a message that none of our roles describes. It is stored, so its shape is permanent. */
export function kindOf({ reasoning }: Message): string | undefined {
  const first = reasoning?.blocks?.[0];
  return first?.slot === "kind" && typeof first.kind === "string" ? first.kind : undefined;
}

/** A system message in mid-conversation is stored as the user's, so that every reader of messages can show it. */
export function instructionRole(message: Message): "system" | "developer" | undefined {
  const kind = message.role === "user" ? kindOf(message) : undefined;
  return kind === "system" || kind === "developer" ? kind : undefined;
}

export function opensExchange(message: Message | undefined): boolean {
  return message?.role === "user" && !instructionRole(message);
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly strict?: boolean;
  /** The tool as a gateway's client wrote it. In that format it is sent untouched. */
  readonly written?: { readonly format: string; readonly item: JsonObject };
}

/** A real token count of a text. */
export type Count = (text: string) => number;
