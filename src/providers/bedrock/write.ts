import { isObject, type JsonObject } from "../../base/json.js";
import type { CacheTtl } from "../../core/body-settings.js";
import { membersOf } from "../../core/schema-walk.js";
import { present } from "../members.js";
import type { Dialect, Fragment, ToolResult } from "../write/dialect.js";
import { argumentsObject } from "../write/exact-object.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank } from "../write/text.js";
import { writeAttachment } from "./attachment.js";

const cachePoint = (ttl?: CacheTtl): JsonObject => ({ cachePoint: present({ type: "default", ttl }) });

export const dialect: Dialect = {
  format: "bedrock",
  callId: PLAIN_NAME,
  toolName: PLAIN_NAME,
  needsToolsForCalls: true,
  dropsPastThinking: true,
  needsTextBeside: (block) => "document" in block,
  flagsErrors: (rules) => rules.resultStatus,
  takesInResult: ({ mediaType }, failed) => !failed && !mediaType?.startsWith("audio/"),
  isThinking: (block) => "reasoningContent" in block,
  writeAttachment: (attachment, _, seed) => writeAttachment(attachment, seed),
  // The work of a tool that Bedrock ran is refused unless the request offers that tool.
  writeOpaque({ reasoningContent }, { rules }) {
    if (!isObject(reasoningContent)) return undefined;
    const signed = reasoningContent.redactedContent ?? membersOf(reasoningContent.reasoningText).signature;
    return signed || rules.unsignedReasoning ? { reasoningContent } : undefined;
  },
  writeEntry: (entry, { rules }) => [
    entry.role === "tool"
      ? { role: "user", content: entry.results.map((result) => writeResult(result, rules.resultStatus)) }
      : { role: entry.role, content: entry.fragments.map(writeBlock) },
  ],
  writeTool: ({ name, description, schema, strict }) => ({
    toolSpec: present({ name, description, inputSchema: { json: schema }, strict }),
  }),
  writeChoice(mode, name, { forcedCalls }) {
    if (mode === "none") return undefined;
    const toolChoice = { auto: { auto: {} }, required: { any: {} }, tool: { tool: { name } } }[mode];
    // Some models refuse the field whatever it holds.
    return forcedCalls ? { toolConfig: { toolChoice } } : {};
  },
  markCache(item, { marksOnlyText }, ttl) {
    const blocks = item.content as readonly JsonObject[];
    const at = marksOnlyText ? blocks.findLastIndex((block) => "text" in block) : blocks.length - 1;
    const before = blocks[at];
    if (!before || "reasoningContent" in before || "document" in before) return undefined;
    return { ...item, content: blocks.toSpliced(at + 1, 0, cachePoint(ttl)) };
  },
  writeBody({ system, tools: own, messages, outputTokens, cache, settings }, { cacheMarks }) {
    const marks = cache && cacheMarks ? [cachePoint(settings?.cacheTtl)] : [];
    const tools = settings?.hasTools === false ? [] : [...own, ...(settings?.tools ?? [])];
    return present({
      toolConfig: tools.length > 0 ? { tools } : undefined,
      system: isBlank(system) ? undefined : [{ text: system }, ...marks],
      messages,
      inferenceConfig: outputTokens > 0 ? { maxTokens: outputTokens } : undefined,
    });
  },
};

function writeBlock(fragment: Fragment): JsonObject {
  if ("block" in fragment) return fragment.block;
  if (fragment.kind === "call") {
    const { id, name } = fragment.call;
    return { toolUse: { toolUseId: id, name, input: argumentsObject(fragment.call, fragment.report) } };
  }
  if (fragment.extra?.citations)
    fragment.report("citations-omitted", "Citations are left out. The text that they mark is sent.");
  return { text: fragment.text };
}

function writeResult({ id, text, failed, media }: ToolResult, hasStatus: boolean): JsonObject {
  const status = failed && hasStatus ? "error" : undefined;
  return { toolResult: present({ toolUseId: id, content: [{ text }, ...media], status }) };
}
