import { isObject, member, pretty } from "../text/json.js";

export interface ShownMessage {
  readonly role: string;
  readonly seq?: number;
  readonly isError: boolean;
  readonly text: string;
}

const TEXT_MEMBERS = ["content", "parts", "text", "output"];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Bedrock's is a block of its own. It is not content, and it moves from step to step. */
const isCacheMark = (block: unknown): boolean => member(block, "cachePoint") !== undefined;

/** The text in a message or a block. What is not text shows as its JSON, so that nothing is hidden. */
function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value))
    return value
      .filter((block) => !isCacheMark(block))
      .map(textOf)
      .join("\n");
  if (!isObject(value)) return "";
  const name = TEXT_MEMBERS.find((candidate) => candidate in value);
  return name ? textOf(value[name]) : JSON.stringify(value);
}

function callText(call: unknown): string {
  const named = member(call, "function") ?? call;
  const args = member(named, "arguments");
  return `→ ${String(member(named, "name"))}(${typeof args === "string" ? args : pretty(args)})`;
}

const attachmentText = (attachment: unknown): string =>
  `[${String(member(attachment, "kind"))} ${String(member(attachment, "name") ?? member(attachment, "mediaType") ?? "")}]`;

/** A message for reading, in Mullion's shape or any provider's. The payload has its exact form. */
export function showMessage(message: object): ShownMessage {
  const field = (name: string): unknown => member(message, name);
  const calls =
    field("type") === "function_call" ? [message] : listOf(field("toolCalls") ?? field("tool_calls"));
  const onlyCalls = calls.length > 0 && !field("content");
  const lines = [
    onlyCalls ? "" : textOf(message),
    ...listOf(field("attachments")).map(attachmentText),
    ...calls.map(callText),
  ];
  return {
    role: String(field("role") ?? (field("type") === "function_call_output" ? "tool" : "assistant")),
    seq: field("seq") as number | undefined,
    isError: field("isError") === true,
    text: lines.filter(Boolean).join("\n"),
  };
}
