import type { JsonObject } from "../../base/json.js";
import { defectAt } from "../../core/defect.js";
import type { Attachment } from "../../core/message.js";
import { dataUrl, extensionOf, isWebUrl } from "../media.js";
import { pick, present, unlessEmpty } from "../members.js";
import { contentOf, imageUrl, markContent, openAiUpload } from "../openai-chat/parts.js";
import type { Dialect, Fragment, Outgoing, Speech } from "../write/dialect.js";
import { PLAIN_NAME } from "../write/names.js";
import { unlessBlank } from "../write/text.js";
import { writeCall, writeResult } from "./write-calls.js";

const MIN_OUTPUT_TOKENS = 16;

/** The items that are written from a message's own fields. */
const PLAIN_ITEMS = /^(message|(function|custom_tool)_call(_output)?)$/;

export const dialect: Dialect = {
  format: "openai-responses",
  callId: { pattern: /./s, maxLength: 64 },
  toolName: PLAIN_NAME,
  takesBlankResults: true,
  takesInResult: () => true,
  takesBlock: ({ type }, role) =>
    role === "tool" ? type === undefined : role === "system" || type !== "additional_tools",
  writeAttachment,
  writeOpaque(block) {
    const { type, id } = block;
    if (typeof type !== "string" || PLAIN_ITEMS.test(type)) return undefined;
    if (typeof id !== "string" && !/^(compaction|tool_search_|shell_call)/.test(type)) return undefined;
    return type === "reasoning" ? { ...block, summary: block.summary ?? [] } : block;
  },
  writeEntry(entry, _, next) {
    if (entry.role === "tool") return entry.results.map(writeResult);
    if (entry.role === "assistant") return writeAssistant(entry, next);
    const [first] = entry.fragments;
    if (first?.kind === "media" && first.block.type === "additional_tools") return [first.block];
    return [
      {
        role: entry.role === "system" ? entry.name : "user",
        content: contentOf(entry.fragments, "input_text"),
      },
    ];
  },
  // Left out, strict is on, and makes every optional parameter required.
  writeTool: ({ name, description, schema, strict = false }) =>
    present({ type: "function", name, description, parameters: schema, strict }),
  writeChoice: (mode, name) => ({ tool_choice: mode === "tool" ? { type: "function", name } : mode }),
  // Only input can be marked: nothing that the model wrote.
  markCache(item, rules, ttl) {
    const isOutput = item.type === "function_call_output" || item.type === "custom_tool_call_output";
    if (!isOutput && (item.type !== undefined || item.role === "assistant")) return undefined;
    const key = isOutput ? "output" : "content";
    const marked = markContent(item[key], "input_text", rules, ttl);
    return marked && { ...item, [key]: marked };
  },
  writeBody({ model, system, tools, messages, outputTokens, cache, settings }, rules) {
    if (outputTokens < MIN_OUTPUT_TOKENS) {
      const message = `The openai-responses format needs budget.outputTokens of at least ${MIN_OUTPUT_TOKENS}.`;
      throw defectAt("format-unsupported", "/budget/outputTokens", message);
    }
    // `instructions` is a plain string, with no place for a mark.
    const content = cache && rules.cacheMarks && markContent(system, "input_text", rules, settings?.cacheTtl);
    return present({
      model: model.name,
      instructions: content ? undefined : unlessBlank(system),
      input: content ? [{ role: "developer", content }, ...messages] : messages,
      tools: unlessEmpty([...tools, ...(settings?.tools ?? [])]),
      max_output_tokens: outputTokens,
      prompt_cache_key: cache?.key,
    });
  },
};

function writeAttachment(attachment: Attachment): JsonObject | undefined {
  const isImage = attachment.kind === "image";
  const upload = openAiUpload(attachment);
  const source = upload ? { file_id: upload } : isImage ? imageSource(attachment) : fileSource(attachment);
  const detail = ["low", "high", ...(isImage ? ["original"] : [])].find(
    (level) => level === attachment.detail,
  );
  if (!source) return undefined;
  return isImage
    ? { type: "input_image", ...source, detail: detail ?? "auto" }
    : present({ type: "input_file", ...source, detail });
}

function imageSource(image: Attachment): JsonObject | undefined {
  const url = imageUrl(image);
  return url === undefined ? undefined : { image_url: url };
}

function fileSource(file: Attachment): JsonObject | undefined {
  const { data, url, name, mediaType = "" } = file;
  if (/^(audio|video)\//.test(mediaType)) return undefined;
  if (isWebUrl(url)) return { file_url: url };
  const extension = extensionOf(mediaType) ?? (mediaType.startsWith("text/") ? "txt" : undefined);
  if (data === undefined || extension === undefined) return undefined;
  return { filename: name || `file.${extension}`, file_data: dataUrl(file) };
}

function writeAssistant({ fragments, report }: Speech, next: Outgoing | undefined): JsonObject[] {
  const results = new Map(
    next?.role === "tool" ? next.results.map((result) => [result.answers, result]) : [],
  );
  const items = fragments.map((each) =>
    each.kind === "call" ? writeCall(each, results.get(each)) : writeItem(each),
  );
  // A response that ran out of tokens can end in reasoning, which is refused without the item that it led to.
  const end = items.findLastIndex(({ type }) => type !== "reasoning") + 1;
  if (end < items.length) report("reasoning-omitted", "Reasoning that led to no text or call is left out.");
  return end > 0 ? items.slice(0, end) : [{ role: "assistant", content: "" }];
}

function writeItem(fragment: Exclude<Fragment, { kind: "call" }>): JsonObject {
  const { extra = {} } = fragment;
  if ("block" in fragment) return fragment.block;
  const phase = pick(extra, ["phase"]);
  if (extra.id === undefined) {
    if (extra.annotations)
      fragment.report("citations-omitted", "Citations are left out with the search that made them.");
    return { role: "assistant", content: fragment.text, ...phase };
  }
  const content = [{ type: "output_text", text: fragment.text, annotations: extra.annotations ?? [] }];
  return { type: "message", id: extra.id, role: "assistant", status: "completed", content, ...phase };
}
