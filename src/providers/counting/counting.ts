import { isObject, stringifyExact } from "../../core/json.js";
import type { Count } from "../../core/message.js";
import type { Provider } from "../provider.js";

export type Counting = Pick<
  Provider,
  "countFrame" | "countSystem" | "countContext" | "countMessages" | "countRequest"
>;

const UNBILLED = new Set(["role", "type", "cache_control", "cachePoint", "id", "tool_call_id"]);

function textIn(value: unknown, count: Count): number {
  if (typeof value === "string") return count(value);
  const members = Array.isArray(value) || isObject(value) ? Object.entries(value) : [];
  return members.reduce((sum, [key, member]) => sum + (UNBILLED.has(key) ? 0 : textIn(member, count)), 0);
}

export function countingFor(messagesKey: string, systemKey: string): Counting {
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const messages = (items: readonly unknown[], count: Count): number =>
    4 * items.length + textIn(items, count);
  const frame = (tools: readonly unknown[], count: Count): number =>
    3 + (tools.length > 0 ? count(stringifyExact(tools)) : 0);
  return {
    countFrame: (tools, _model, count) => frame(tools, count),
    countSystem: (tokens) => (tokens > 0 ? tokens + 4 : 0),
    countContext: (tokens) => tokens,
    countMessages: (items, _model, count) => messages(items, count),
    countRequest: (request, _model, count) =>
      frame(
        list(isObject(request.toolConfig) ? (request.toolConfig.tools ?? request.tools) : request.tools),
        count,
      ) +
      (request[systemKey] ? 4 + textIn(request[systemKey], count) : 0) +
      messages(list(request[messagesKey]), count),
  };
}
