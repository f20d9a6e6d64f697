import { defectAt } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Attachment, ToolSpec } from "../../core/message.js";
import { dataUrl, extensionOf, isWebUrl } from "../media.js";
import { pick, present, unlessEmpty } from "../members.js";
import { imageUrl, openAiUpload, userContent } from "../openai-chat/write.js";
import type { BodyParts, Written } from "../provider.js";
import type { Dialect, Fragment, ToolResult, Speech } from "../write/dialect.js";
import { exchangeWriter } from "../write/exchange.js";
import { PLAIN_NAME } from "../write/names.js";
import { unlessBlank } from "../write/text.js";
import { declareTools } from "../write/tools.js";
import { isOpaque } from "./read.js";

const MIN_OUTPUT_TOKENS = 16;

export const dialect: Dialect = {
  format: "openai-responses",
  callId: { pattern: /./s, maxLength: 64 },
  toolName: PLAIN_NAME,
  order: "free",
  takesBlankText: true,
  takesBlankResults: true,
  takesCallsWithoutTools: true,
  takesAssistantMedia: false,
  flagsErrors: () => false,
  takesInResult: () => true,
  writeAttachment,
  writeOpaque(block) {
    if (typeof block.type !== "string" || typeof block.id !== "string" || !isOpaque(block.type))
      return undefined;
    return block.type === "reasoning" ? { ...block, summary: block.summary ?? [] } : block;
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

export const writeMessages = exchangeWriter(dialect, (entry) => {
  if (entry.role === "tool") return entry.results.map(writeResult);
  if (entry.role === "assistant") return writeAssistant(entry);
  return [{ role: "user", content: userContent(entry.fragments, "input_text") }];
});

const inputText = (text: string): JsonObject => ({ type: "input_text", text });

function writeResult({ id, text, media }: ToolResult): JsonObject {
  const output = media.length === 0 ? text : [...(text === "" ? [] : [inputText(text)]), ...media];
  return { type: "function_call_output", call_id: id, output };
}

function writeAssistant({ fragments, report }: Speech): JsonObject[] {
  const items = fragments.map(writeItem);
  // A response that ran out of tokens can end in reasoning, which is refused without the item that it led to.
  const end = items.findLastIndex(({ type }) => type !== "reasoning") + 1;
  if (end < items.length) report("reasoning-omitted", "Reasoning that led to no text or call is left out.");
  return end > 0 ? items.slice(0, end) : [{ role: "assistant", content: "" }];
}

function writeItem(fragment: Fragment): JsonObject {
  const { extra = {} } = fragment;
  if ("block" in fragment) return fragment.block;
  if (fragment.kind === "call") {
    const { id, ...called } = fragment.call;
    return { type: "function_call", call_id: id, ...called, ...pick(extra, ["id", "namespace", "caller"]) };
  }
  const phase = pick(extra, ["phase"]);
  if (extra.id === undefined) {
    if (extra.annotations)
      fragment.report("citations-omitted", "Citations are left out with the search that made them.");
    return { role: "assistant", content: fragment.text, ...phase };
  }
  const content = [{ type: "output_text", text: fragment.text, annotations: extra.annotations ?? [] }];
  return { type: "message", id: extra.id, role: "assistant", status: "completed", content, ...phase };
}

export function writeTools(tools: readonly ToolSpec[]): Written {
  // Left out, strict is on, and makes every optional parameter required.
  return declareTools(tools, dialect, {}, ({ name, description, schema }) =>
    present({ type: "function", name, description, parameters: schema, strict: false }),
  );
}

export function writeBody({ model, system, tools, messages, outputTokens, cache }: BodyParts): JsonObject {
  if (outputTokens < MIN_OUTPUT_TOKENS) {
    const message = `The openai-responses format needs budget.outputTokens of at least ${MIN_OUTPUT_TOKENS}.`;
    throw defectAt("format-unsupported", "/budget/outputTokens", message);
  }
  return present({
    model: model.name,
    instructions: unlessBlank(system),
    input: messages,
    tools: unlessEmpty(tools),
    max_output_tokens: outputTokens,
    prompt_cache_key: cache?.key,
  });
}
