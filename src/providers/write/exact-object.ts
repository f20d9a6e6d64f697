import { isObject, type JsonObject, RawJson } from "../../base/json.js";
import type { ToolCall } from "../../core/message.js";
import { quote } from "../quote.js";
import type { Report } from "./report.js";
import { isBlank } from "./text.js";

/** Parsers bound their recursion, and the body's own levels count against that. */
const MAX_DEPTH = 64;

/** The value of JSON text that can go into a body as it is: an object that no parser refuses or changes. */
export function parseObject(text: string): JsonObject | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  const { depth, members } = measure(text);
  if (depth > MAX_DEPTH) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    // A repeated key shows as a member that parsing lost.
    return isObject(value) && countMembers(value) === members ? value : undefined;
  } catch {
    return undefined;
  }
}

function measure(json: string): { depth: number; members: number } {
  let [level, depth, members, inString] = [0, 0, 0, false];
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === ":") members++;
    else if (character === "{" || character === "[") depth = Math.max(depth, ++level);
    else if (character === "}" || character === "]") level--;
  }
  return { depth, members };
}

/** NaN where the value holds an escaped lone surrogate, or a number beyond any parser's range. */
function countMembers(value: unknown): number {
  if (typeof value === "string") return value.isWellFormed() ? 0 : NaN;
  if (typeof value === "number") return Number.isFinite(value) ? 0 : NaN;
  if (Array.isArray(value)) return value.reduce((sum: number, entry) => sum + countMembers(entry), 0);
  if (!isObject(value)) return 0;
  return Object.entries(value).reduce((sum, member) => sum + 1 + countMembers(member), 0);
}

/** A call's arguments, for a provider that takes only an object. */
export function argumentsObject(call: ToolCall, report: Report): JsonObject | RawJson {
  if (isBlank(call.arguments)) return {};
  if (parseObject(call.arguments)) return new RawJson(call.arguments);
  report(
    "arguments-wrapped",
    `The arguments of call ${quote(call.id)} are not a JSON object that the provider can parse, ` +
      "so their text is sent as raw_arguments.",
  );
  return { raw_arguments: call.arguments };
}
