import { isObject, type JsonObject } from "../../base/json.js";
import type { Attachment, ToolSpec } from "../../core/message.js";
import { isCommonImage, isWebUrl, textOf } from "../media.js";
import { omit, pick, present, unlessEmpty } from "../members.js";
import type { BodyParts, Written } from "../provider.js";
import { uploadOf } from "../write/attachments.js";
import type { Dialect, Fragment, ToolResult } from "../write/dialect.js";
import { argumentsObject } from "../write/exact-object.js";
import { exchangeWriter } from "../write/exchange.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank, unlessBlank } from "../write/text.js";
import { declareTools } from "../write/tools.js";

export const CLAUDE_PROPERTY_NAME = /^[\w.-]{1,64}$/;

const CACHE_MARK = { cache_control: { type: "ephemeral" } };

/** The blocks that are written from a message's own fields. Each can carry a cache mark. */
const PLAIN_BLOCKS: readonly unknown[] = ["text", "image", "document", "tool_use", "tool_result"];

export const dialect: Dialect = {
  format: "anthropic",
  callId: PLAIN_NAME,
  toolName: PLAIN_NAME,
  order: "user-at-ends",
  takesBlankText: false,
  takesBlankResults: false,
  takesCallsWithoutTools: true,
  takesAssistantMedia: false,
  flagsErrors: () => true,
  takesInResult: () => true,
  writeAttachment,
  writeOpaque(block) {
    const unsigned = block.type === "thinking" && !block.signature;
    if (typeof block.type !== "string" || PLAIN_BLOCKS.includes(block.type) || unsigned) return undefined;
    return omit(block, ["cache_control"]);
  },
};

function writeAttachment(attachment: Attachment): JsonObject | undefined {
  const source = sourceOf(attachment);
  if (!source) return undefined;
  if (attachment.kind === "image") return { type: "image", source };
  return present({ type: "document", source, title: unlessBlank(attachment.name ?? "") });
}

function sourceOf(attachment: Attachment): JsonObject | undefined {
  const { kind, mediaType, data, url } = attachment;
  const upload = uploadOf(attachment, "anthropic");
  if (upload) return { type: "file", file_id: upload };
  const readable = kind === "image" ? isCommonImage(mediaType) : mediaType === "application/pdf";
  if (isWebUrl(url) && (readable || mediaType === undefined)) return { type: "url", url };
  if (data !== undefined && readable) return { type: "base64", media_type: mediaType, data };
  const text = kind === "file" ? unlessBlank(textOf(attachment) ?? "") : undefined;
  return text === undefined ? undefined : { type: "text", media_type: "text/plain", data: text };
}

// Content is always a list of blocks, so that a cache mark changes nothing else about a message.
export const writeMessages = exchangeWriter(dialect, (entry) => [
  entry.role === "tool"
    ? { role: "user", content: entry.results.map(writeResult) }
    : { role: entry.role, content: entry.fragments.map(writeBlock) },
]);

function writeResult({ id, text, isError, media }: ToolResult): JsonObject {
  const content = media.length === 0 ? text : [{ type: "text", text }, ...media];
  return present({ type: "tool_result", tool_use_id: id, content, is_error: isError || undefined });
}

function writeBlock(fragment: Fragment): JsonObject {
  const { extra = {}, report } = fragment;
  if ("block" in fragment) return fragment.block;
  if (fragment.kind === "call") {
    const { id, name } = fragment.call;
    const input = argumentsObject(fragment.call, report);
    return { type: "tool_use", id, name, input, ...pick(extra, ["caller", "toolset_name"]) };
  }
  // Other citations point at a document by its place in the request, which changes as history is dropped.
  const given: unknown[] = Array.isArray(extra.citations) ? extra.citations : [];
  const citations = given.filter(
    (citation) => isObject(citation) && citation.type === "web_search_result_location",
  );
  if (citations.length < given.length) {
    report("citations-omitted", "Citations of documents are left out. The text that they mark is sent.");
  }
  return present({ type: "text", text: fragment.text, citations: unlessEmpty(citations) });
}

export function markCache(item: JsonObject): JsonObject {
  const blocks = item.content as readonly JsonObject[];
  const last = blocks.findLastIndex(({ type }) => PLAIN_BLOCKS.includes(type));
  return last < 0 ? item : { ...item, content: blocks.with(last, { ...blocks[last], ...CACHE_MARK }) };
}

export function writeTools(tools: readonly ToolSpec[]): Written {
  return declareTools(
    tools,
    dialect,
    { propertyName: CLAUDE_PROPERTY_NAME },
    ({ name, description, schema }) => present({ name, description, input_schema: schema }),
  );
}

export function writeBody({ model, system, tools, messages, outputTokens, cache }: BodyParts): JsonObject {
  const text = cache ? [{ type: "text", text: system, ...CACHE_MARK }] : system;
  return present({
    model: model.name,
    max_tokens: outputTokens,
    tools: unlessEmpty(tools),
    system: isBlank(system) ? undefined : text,
    messages,
  });
}
