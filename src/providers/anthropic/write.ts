import { isObject, type JsonObject } from "../../base/json.js";
import type { CacheTtl } from "../../core/body-settings.js";
import type { Attachment } from "../../core/message.js";
import { isCommonImage, isWebUrl, textOf } from "../media.js";
import { omit, pick, present, unlessEmpty } from "../members.js";
import { uploadOf } from "../write/attachments.js";
import type { Dialect, Fragment, ToolResult } from "../write/dialect.js";
import { argumentsObject } from "../write/exact-object.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank, unlessBlank } from "../write/text.js";
import { OWN_BLOCKS } from "./read.js";

export const cacheControl = (ttl?: CacheTtl): JsonObject => ({
  cache_control: present({ type: "ephemeral", ttl }),
});

/** The blocks that are written from a message's own fields. Each can carry a cache mark. */
const PLAIN_BLOCKS: readonly unknown[] = ["text", "image", "document", "tool_use", "tool_result"];

export const dialect: Dialect = {
  format: "anthropic",
  callId: PLAIN_NAME,
  toolName: PLAIN_NAME,
  systemFollowsUser: true,
  dropsPastThinking: true,
  flagsErrors: () => true,
  takesInResult: (_, failed) => !failed,
  takesBlock: ({ type }, role) => (OWN_BLOCKS.get(type) ?? role) === role,
  isThinking: ({ type }) => type === "thinking" || type === "redacted_thinking",
  unfinished(blocks) {
    const answered = new Set(blocks.map((block) => block.tool_use_id));
    return blocks.filter(
      ({ type, id }) => (type === "server_tool_use" || type === "mcp_tool_use") && !answered.has(id),
    );
  },
  writeAttachment,
  writeOpaque(block) {
    const unsigned = block.type === "thinking" && !block.signature;
    if (typeof block.type !== "string" || PLAIN_BLOCKS.includes(block.type) || unsigned) return undefined;
    // A signed summary is taken only in place of all that it covers, which the fit decides.
    if (block.type === "compaction" && block.signature) return { type: "text", text: block.content };
    return omit(block, ["cache_control"]);
  },
  // Content is always a list of blocks, so that a cache mark changes nothing else about a message.
  writeEntry: (entry) => [
    entry.role === "tool"
      ? { role: "user", content: entry.results.map(writeResult) }
      : { role: entry.role, content: entry.fragments.map(writeBlock) },
  ],
  writeTool: ({ name, description, schema, strict }) =>
    present({ name, description, input_schema: schema, strict }),
  writeChoice: (mode, name) => ({
    tool_choice: mode === "tool" ? { type: mode, name } : { type: mode === "required" ? "any" : mode },
  }),
  markCache(item, _, ttl) {
    const blocks = item.content as readonly JsonObject[];
    const last = blocks.findLastIndex(({ type }) => PLAIN_BLOCKS.includes(type));
    return last < 0
      ? undefined
      : { ...item, content: blocks.with(last, { ...blocks[last], ...cacheControl(ttl) }) };
  },
  writeBody({ model, system, tools, messages, outputTokens, cache, settings }, { cacheMarks }) {
    const text =
      cache && cacheMarks ? [{ type: "text", text: system, ...cacheControl(settings?.cacheTtl) }] : system;
    return present({
      model: model.name,
      max_tokens: outputTokens,
      tools: unlessEmpty([...tools, ...(settings?.tools ?? [])]),
      system: isBlank(system) ? undefined : text,
      messages,
    });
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

function writeResult({ id, text, failed, media, blocks, answers }: ToolResult): JsonObject {
  const others = [...media, ...blocks];
  return present({
    type: "tool_result",
    tool_use_id: id,
    content: others.length === 0 ? text : [...(isBlank(text) ? [] : [{ type: "text", text }]), ...others],
    is_error: failed || undefined,
    toolset_name: answers?.extra?.toolset_name,
  });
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
