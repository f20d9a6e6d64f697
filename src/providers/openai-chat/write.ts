import type { JsonObject } from "../../base/json.js";
import type { BodyRules } from "../../core/body-rules.js";
import type { Attachment } from "../../core/message.js";
import { SIGNATURE_ADDED, STAND_IN_SIGNATURE } from "../gemini/write.js";
import { dataUrl, extensionOf, isWebUrl, textOf } from "../media.js";
import { pick, present, unlessEmpty } from "../members.js";
import type { CallFragment, Dialect, ExchangeWriting, Speech } from "../write/dialect.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank } from "../write/text.js";
import { contentOf, imageUrl, markContent, openAiUpload, textIn } from "./parts.js";
import { REASONING_FIELDS } from "./read.js";

export const dialect: Dialect = {
  format: "openai-chat",
  callId: { pattern: /./s, maxLength: 40 },
  toolName: PLAIN_NAME,
  takesBlankResults: true,
  takesInResult: () => false,
  takesBlock: (_, role) => role !== "tool",
  isThinking: (block) => REASONING_FIELDS.some((field) => field in block),
  writeAttachment,
  writeOpaque(block, writing) {
    if (block.type === "thinking") return writing.current && writing.rules.mistralParts ? block : undefined;
    const fields = pick(block, fieldsTakenBack(writing));
    return Object.keys(fields).length > 0 ? fields : undefined;
  },
  writeEntry(entry, writing) {
    if (entry.role === "tool")
      return entry.results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
    if (entry.role === "assistant") return [writeAssistant(entry, writing)];
    const { role, name, fragments } = entry;
    const content = contentOf(fragments, "text");
    return [role === "system" ? { role: name, content } : present({ role, name, content })];
  },
  writeTool: ({ name, description, schema, strict }) => ({
    type: "function",
    function: present({ name, description, parameters: schema, strict }),
  }),
  writeChoice: (mode, name) => ({
    tool_choice: mode === "tool" ? { type: "function", function: { name } } : mode,
  }),
  markCache(item, rules, ttl) {
    const content = markContent(item.content, "text", rules, ttl);
    return content && { ...item, content };
  },
  writeBody({ model, system, tools, messages, outputTokens, cache, settings }, rules) {
    const content =
      cache && rules.cacheMarks ? markContent(system, "text", rules, settings?.cacheTtl) : system;
    return present({
      model: model.name,
      messages: isBlank(system) ? messages : [{ role: "system", content }, ...messages],
      tools: unlessEmpty([...tools, ...(settings?.tools ?? [])]),
      [rules.outputField]: outputTokens > 0 ? outputTokens : undefined,
      prompt_cache_key: cache?.key,
    });
  },
};

/** Audio expires, and many vendors share this format: a later turn may go to one that refuses another's fields. */
function fieldsTakenBack({ current, hasTools, rules }: ExchangeWriting): readonly string[] {
  if (current) return [...REASONING_FIELDS, "audio"];
  return hasTools ? rules.pastReasoningFields : [];
}

function writeAttachment(attachment: Attachment, { mistralParts }: BodyRules): JsonObject | undefined {
  const { kind, data, name, mediaType } = attachment;
  if (kind === "image") {
    const url = imageUrl(attachment);
    const detail = ["auto", "low", "high"].find((level) => level === attachment.detail);
    return url === undefined ? undefined : { type: "image_url", image_url: present({ url, detail }) };
  }
  const format = extensionOf(mediaType);
  if (mistralParts && (data === undefined ? isWebUrl(attachment.url) : format === "pdf")) {
    return present({
      type: "document_url",
      document_url: attachment.url ?? dataUrl(attachment),
      document_name: name,
    });
  }
  const upload = openAiUpload(attachment);
  if (upload) return { type: "file", file: { file_id: upload } };
  if (data === undefined) return undefined;

  if (format === "wav" || format === "mp3") return { type: "input_audio", input_audio: { data, format } };
  if (format === "pdf")
    return { type: "file", file: { filename: name || "file.pdf", file_data: dataUrl(attachment) } };
  const text = textOf(attachment);
  return text === undefined
    ? undefined
    : { type: "text", text: `[File ${JSON.stringify(name ?? "")}]\n${text}` };
}

function writeAssistant({ name, fragments, report }: Speech, writing: ExchangeWriting): JsonObject {
  const { rules, current, hasTools } = writing;
  if (fragments.some(({ extra }) => extra?.annotations)) {
    report(
      "citations-omitted",
      "The provider does not take its citations back. The text that they mark is sent.",
    );
  }
  const opaque = fragments.flatMap((fragment) => (fragment.kind === "opaque" ? [fragment.block] : []));
  const thinking = opaque.filter(({ type }) => type === "thinking");
  const fields = Object.fromEntries(opaque.filter(({ type }) => type !== "thinking").flatMap(Object.entries));
  if (rules.needsReasoning && hasTools && !("reasoning_content" in fields)) {
    report(
      "reasoning-added",
      "The model needs reasoning_content on each of its messages, so this one's is empty.",
    );
    fields.reasoning_content = "";
  }

  const calls = fragments
    .filter((fragment) => fragment.kind === "call")
    .map((call) => writeCall(call, writing));
  const [first] = calls;
  // OpenRouter carries the signature in reasoning_details.
  if (first && current && rules.callSignatures && !first.extra_content && !fields.reasoning_details) {
    report("signature-added", SIGNATURE_ADDED);
    calls[0] = { ...first, extra_content: { google: { thought_signature: STAND_IN_SIGNATURE } } };
  }
  const text = textIn(fragments);
  const said = text === "" && calls.length > 0 ? null : text;
  const content =
    thinking.length === 0 ? said : [...thinking, ...(text === "" ? [] : [{ type: "text", text }])];
  const prefix = (current && rules.prefill && fragments.some(({ extra }) => extra?.prefix)) || undefined;
  return present({ role: "assistant", name, content, prefix, ...fields, tool_calls: unlessEmpty(calls) });
}

function writeCall(
  { call: { id, name, arguments: text }, extra = {}, report }: CallFragment,
  writing: ExchangeWriting,
): JsonObject {
  const keepsSignature = fieldsTakenBack(writing).includes("extra_content");
  if (extra.extra_content && !keepsSignature)
    report("reasoning-omitted", "The signature of a past call is left out.");
  const called =
    extra.type === "custom"
      ? { type: "custom", custom: { name, input: text } }
      : { type: "function", function: { name, arguments: text } };
  return present({ id, ...called, extra_content: keepsSignature ? extra.extra_content : undefined });
}
