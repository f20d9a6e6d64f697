import { isObject, type JsonObject } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import { CLAUDE_PROPERTY_NAME } from "../anthropic/write.js";
import { present } from "../members.js";
import type { BodyParts, Written } from "../provider.js";
import { rulesOf } from "../rules/index.js";
import type { Dialect, Fragment, ToolResult } from "../write/dialect.js";
import { argumentsObject } from "../write/exact-object.js";
import { exchangeWriter } from "../write/exchange.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank } from "../write/text.js";
import { declareTools } from "../write/tools.js";
import { writeAttachment } from "./attachment.js";

const CACHE_POINT = { cachePoint: { type: "default" } };

export const dialect: Dialect = {
  format: "bedrock",
  callId: PLAIN_NAME,
  toolName: PLAIN_NAME,
  order: "alternating",
  takesBlankText: false,
  takesBlankResults: false,
  takesCallsWithoutTools: false,
  takesAssistantMedia: false,
  needsTextBeside: (block) => "document" in block,
  flagsErrors: (model) => rulesOf(model).resultStatus,
  takesInResult: ({ mediaType }, model) => rulesOf(model).mediaInResults && !mediaType?.startsWith("audio/"),
  writeAttachment,
  // The work of a tool that Bedrock ran is refused unless the request offers that tool.
  writeOpaque: ({ reasoningContent }) => (isObject(reasoningContent) ? { reasoningContent } : undefined),
};

export const writeMessages = exchangeWriter(dialect, (entry) => [
  entry.role === "tool"
    ? { role: "user", content: entry.results.map(writeResult) }
    : { role: entry.role, content: entry.fragments.map(writeBlock) },
]);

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

function writeResult({ id, text, isError, media }: ToolResult): JsonObject {
  return {
    toolResult: present({
      toolUseId: id,
      content: [{ text }, ...media],
      status: isError ? "error" : undefined,
    }),
  };
}

export function markCache(item: JsonObject, model: Model): JsonObject {
  const blocks = item.content as readonly JsonObject[];
  const last = blocks.at(-1) ?? {};
  if (!rulesOf(model).cacheMarks || "reasoningContent" in last || "document" in last) return item;
  return { ...item, content: [...blocks, CACHE_POINT] };
}

export function writeTools(tools: readonly ToolSpec[], model: Model): Written {
  // An unknown name, such as an inference profile's, may stand for Claude.
  const mayBeClaude = !model.known || /claude/i.test(model.name ?? "claude");
  const rules = { propertyName: mayBeClaude ? CLAUDE_PROPERTY_NAME : undefined };
  return declareTools(tools, dialect, rules, ({ name, description, schema }) => ({
    toolSpec: present({ name, description, inputSchema: { json: schema } }),
  }));
}

export function writeBody({ model, system, tools, messages, outputTokens, cache }: BodyParts): JsonObject {
  const marks = cache && rulesOf(model).cacheMarks ? [CACHE_POINT] : [];
  return present({
    toolConfig: tools.length > 0 ? { tools } : undefined,
    system: isBlank(system) ? undefined : [{ text: system }, ...marks],
    messages,
    inferenceConfig: outputTokens > 0 ? { maxTokens: outputTokens } : undefined,
  });
}
