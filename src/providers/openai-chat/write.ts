import type { JsonObject } from "../../base/json.js";
import type { Attachment, ToolSpec } from "../../core/message.js";
import { dataUrl, extensionOf, isCommonImage, isWebUrl, textOf } from "../media.js";
import { pick, present, unlessEmpty } from "../members.js";
import type { BodyParts, Written } from "../provider.js";
import { uploadOf } from "../write/attachments.js";
import type { Dialect, Outgoing, Fragment, Speech } from "../write/dialect.js";
import { exchangeWriter } from "../write/exchange.js";
import { PLAIN_NAME } from "../write/names.js";
import { isBlank } from "../write/text.js";
import { declareTools } from "../write/tools.js";
import { REASONING_FIELDS } from "./read.js";

export const dialect: Dialect = {
  format: "openai-chat",
  callId: { pattern: /./s, maxLength: 40 },
  toolName: PLAIN_NAME,
  speakerName: PLAIN_NAME,
  order: "free",
  takesBlankText: true,
  takesBlankResults: true,
  takesCallsWithoutTools: true,
  takesAssistantMedia: false,
  flagsErrors: () => false,
  takesInResult: () => false,
  writeAttachment,
  // Audio expires, and many vendors share this format: a later turn may go to one that refuses these fields.
  writeOpaque(block, current) {
    const fields = pick(block, [...REASONING_FIELDS, "audio"]);
    return current && Object.keys(fields).length > 0 ? fields : undefined;
  },
};

/** An image as both of OpenAI's formats take it: a web address or a `data:` URL. */
export function imageUrl(image: Attachment): string | undefined {
  if (image.data !== undefined) return isCommonImage(image.mediaType) ? dataUrl(image) : undefined;
  return isWebUrl(image.url) && isCommonImage(image.mediaType ?? "image/png") ? image.url : undefined;
}

/** Both of OpenAI's formats read the same uploads. */
export const openAiUpload = (attachment: Attachment) =>
  uploadOf(attachment, "openai-chat", "openai-responses");

function writeAttachment(attachment: Attachment): JsonObject | undefined {
  const { kind, data, name, mediaType } = attachment;
  if (kind === "image") {
    const url = imageUrl(attachment);
    const detail = ["auto", "low", "high"].find((level) => level === attachment.detail);
    return url === undefined ? undefined : { type: "image_url", image_url: present({ url, detail }) };
  }
  const upload = openAiUpload(attachment);
  if (upload) return { type: "file", file: { file_id: upload } };
  if (data === undefined) return undefined;

  const format = extensionOf(mediaType);
  if (format === "wav" || format === "mp3") return { type: "input_audio", input_audio: { data, format } };
  if (format === "pdf")
    return { type: "file", file: { filename: name || "file.pdf", file_data: dataUrl(attachment) } };
  const text = textOf(attachment);
  return text === undefined
    ? undefined
    : { type: "text", text: `[File ${JSON.stringify(name ?? "")}]\n${text}` };
}

export const writeMessages = exchangeWriter(dialect, (entry: Outgoing, { current }) => {
  if (entry.role !== "tool")
    return [entry.role === "user" ? writeUser(entry) : writeAssistant(entry, current)];
  return entry.results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
});

const textIn = (fragments: readonly Fragment[]): string =>
  fragments.flatMap((fragment) => (fragment.kind === "text" ? [fragment.text] : [])).join("\n\n");

function writeUser({ name, fragments }: Speech): JsonObject {
  return present({ role: "user", name, content: userContent(fragments, "text") });
}

/** A plain string where there is only one text, else a list of parts. */
export function userContent(fragments: readonly Fragment[], textType: string): string | JsonObject[] {
  const [first] = fragments;
  if (fragments.length === 1 && first?.kind === "text") return first.text;
  return fragments.map((fragment) =>
    "block" in fragment ? fragment.block : { type: textType, text: textIn([fragment]) },
  );
}

function writeAssistant({ name, fragments, report }: Speech, current: boolean): JsonObject {
  if (fragments.some(({ extra }) => extra?.annotations)) {
    report(
      "citations-omitted",
      "The provider does not take its citations back. The text that they mark is sent.",
    );
  }
  const calls = fragments.flatMap((fragment) => {
    if (fragment.kind !== "call") return [];
    const { id, ...called } = fragment.call;
    const signed = fragment.extra?.extra_content;
    if (signed && !current) report("reasoning-omitted", "The signature of a past call is left out.");
    return [present({ id, type: "function", function: called, extra_content: current ? signed : undefined })];
  });
  const text = textIn(fragments);
  return present({
    role: "assistant",
    name,
    content: text === "" && calls.length > 0 ? null : text,
    ...Object.fromEntries(
      fragments.flatMap((fragment) => (fragment.kind === "opaque" ? Object.entries(fragment.block) : [])),
    ),
    tool_calls: unlessEmpty(calls),
  });
}

export function writeTools(tools: readonly ToolSpec[]): Written {
  return declareTools(tools, dialect, { maxTools: 128 }, ({ name, description, schema }) => ({
    type: "function",
    function: present({ name, description, parameters: schema }),
  }));
}

export function writeBody({ model, system, tools, messages, outputTokens, cache }: BodyParts): JsonObject {
  return present({
    model: model.name,
    messages: isBlank(system) ? messages : [{ role: "system", content: system }, ...messages],
    tools: unlessEmpty(tools),
    max_completion_tokens: outputTokens > 0 ? outputTokens : undefined,
    prompt_cache_key: cache?.key,
  });
}
