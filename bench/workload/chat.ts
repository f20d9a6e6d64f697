import type { Message } from "../../schemas/message.js";

/** A message in OpenAI's chat form, which is how the workload holds them. */
export interface ChatMessage {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly content: string | null;
  readonly tool_calls?: readonly ChatCall[];
  readonly tool_call_id?: string;
  readonly name?: string;
}

export interface ChatCall {
  readonly id: string;
  readonly type: "function";
  readonly function: { readonly name: string; readonly arguments: string };
}

export interface Corpus {
  readonly source: string;
  readonly instructions: string;
  /** Each starts with the user and ends with the assistant's answer. */
  readonly exchanges: readonly (readonly ChatMessage[])[];
}

/** All that a message says: its content, and the names and arguments of its calls. */
export function textsOf({ content, tool_calls: calls = [] }: ChatMessage): string[] {
  return [content ?? "", ...calls.flatMap(({ function: call }) => [call.name, call.arguments])];
}

export function toMullion({ role, content, tool_calls: calls, tool_call_id, name }: ChatMessage): Message {
  return {
    role: role as Message["role"],
    content: content ?? "",
    name,
    toolCallId: tool_call_id,
    toolCalls: calls?.map(({ id, function: call }) => ({ id, name: call.name, arguments: call.arguments })),
  };
}
