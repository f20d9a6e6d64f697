import { type JsonObject, RawJson } from "../../base/json.js";
import type { Attachment } from "../../core/message.js";
import { isWebUrl } from "../media.js";
import { pick, present, unlessEmpty } from "../members.js";
import { uploadOf } from "../write/attachments.js";
import type { Dialect, Fragment, ToolResult } from "../write/dialect.js";
import { argumentsObject, parseObject } from "../write/exact-object.js";
import { isBlank } from "../write/text.js";

/** What Gemini takes as the signature of a call that it did not make. */
export const STAND_IN_SIGNATURE = "skip_thought_signature_validator";
export const SIGNATURE_ADDED = "The model needs a signature on each call, so this one has the stand-in.";

const READABLE = /^(image\/(png|jpeg|webp|heic|heif)$|audio\/|video\/|text\/|application\/(pdf|json)$)/;
const READABLE_IN_RESULT = /^(image\/(png|jpeg|webp)|application\/pdf|text\/plain)$/;

/** What a thought, or the work of a tool that Google ran, can hold. */
const OPAQUE_CONTENT = ["executableCode", "codeExecutionResult", "toolCall", "toolResponse", "inlineData"];

export const dialect: Dialect = {
  format: "gemini",
  callId: { pattern: /./s, maxLength: 64 },
  toolName: { pattern: /^[A-Za-z_][\w.:-]*$/, maxLength: 64 },
  takesBlankResults: true,
  takesAssistantMedia: true,
  flagsErrors: () => true,
  takesBlock: (_, role) => role === "user",
  takesInResult: (attachment) =>
    !isWebUrl(attachment.url) &&
    !hasResolution(attachment) &&
    READABLE_IN_RESULT.test(attachment.mediaType ?? ""),
  writeAttachment,
  writeOpaque(block) {
    const hasText = typeof block.text === "string" && !isBlank(block.text);
    const content = hasText ? "text" : OPAQUE_CONTENT.find((key) => key in block);
    return content === undefined ? undefined : pick(block, [content, "thought", "thoughtSignature"]);
  },
  writeEntry(entry, { rules, current }) {
    if (entry.role === "tool") return [{ role: "user", parts: entry.results.map(writeResult) }];
    const fragments = current && rules.callSignatures ? signed(entry.fragments) : entry.fragments;
    return [{ role: entry.role === "assistant" ? "model" : "user", parts: fragments.map(writePart) }];
  },
  // The older field, parameters, has no $ref.
  writeTool: ({ name, description, schema }) => present({ name, description, parametersJsonSchema: schema }),
  writeChoice(mode, name) {
    const config = mode === "auto" || mode === "none" ? { mode: mode.toUpperCase() } : { mode: "ANY" };
    const allowed = mode === "tool" && { allowedFunctionNames: [name] };
    return { toolConfig: { functionCallingConfig: { ...config, ...allowed } } };
  },
  writeBody({ system, tools, messages, outputTokens, settings }) {
    const declared = tools.length > 0 ? [{ functionDeclarations: tools }] : [];
    return present({
      systemInstruction: isBlank(system) ? undefined : { parts: [{ text: system }] },
      tools: unlessEmpty([...declared, ...(settings?.tools ?? [])]),
      contents: messages,
      generationConfig: outputTokens > 0 ? { maxOutputTokens: outputTokens } : undefined,
    });
  },
};

function writeAttachment(attachment: Attachment): JsonObject | undefined {
  const part = mediaPart(attachment);
  return part && hasResolution(attachment)
    ? { ...part, mediaResolution: { level: attachment.detail } }
    : part;
}

/** Older models refuse the field, so another provider's `detail` is not turned into it. */
function hasResolution({ detail = "" }: Attachment): boolean {
  return detail.startsWith("MEDIA_RESOLUTION_");
}

// The Gemini API refuses displayName, which only Vertex AI has.
function mediaPart(attachment: Attachment): JsonObject | undefined {
  const { data, url, mediaType: mimeType } = attachment;
  const upload = uploadOf(attachment, "gemini");
  if (upload) return { fileData: present({ mimeType, fileUri: upload }) };
  if (mimeType !== undefined && !READABLE.test(mimeType)) return undefined;
  if (data !== undefined) return mimeType ? { inlineData: { mimeType, data } } : undefined;
  return isWebUrl(url) || url?.startsWith("gs://")
    ? { fileData: present({ mimeType, fileUri: url }) }
    : undefined;
}

/** Of parallel calls, only the first carries a signature. */
function signed(fragments: readonly Fragment[]): readonly Fragment[] {
  const first = fragments.find(({ kind }) => kind === "call");
  if (!first || first.extra?.thoughtSignature) return fragments;
  first.report("signature-added", SIGNATURE_ADDED);
  return fragments.with(fragments.indexOf(first), {
    ...first,
    extra: { thoughtSignature: btoa(STAND_IN_SIGNATURE) },
  });
}

function writePart(fragment: Fragment): JsonObject {
  const signature = pick(fragment.extra ?? {}, ["thoughtSignature"]);
  if ("block" in fragment) return { ...fragment.block, ...signature };
  if (fragment.kind === "text") return { text: fragment.text, ...signature };
  const { id, name } = fragment.call;
  return { functionCall: { id, name, args: argumentsObject(fragment.call, fragment.report) }, ...signature };
}

function writeResult({ id, name, text, failed, media, kind }: ToolResult): JsonObject {
  return {
    functionResponse: present({
      id,
      name,
      response: responseOf(text, failed, kind === "json"),
      parts: unlessEmpty(media),
    }),
  };
}

function responseOf(text: string, failed: boolean, isJson: boolean): JsonObject | RawJson {
  // Gemini reads a $ref in a response as the name of an attached part, and refuses one that it cannot find.
  const canBeValue = !text.includes('"$ref"');
  const wrapped = `{"${failed ? "error" : "output"}":${text}}`;
  if (isJson && canBeValue && Object.keys(parseObject(wrapped) ?? {}).length === 1)
    return new RawJson(wrapped);
  const object = canBeValue ? parseObject(text) : undefined;
  const value = object ? new RawJson(text) : text;
  if (failed) return { error: value };
  // Given either of these keys, it takes that member for the whole result.
  return typeof value === "string" || (object && ("output" in object || "error" in object))
    ? { output: value }
    : value;
}
