import { isObject, type JsonObject, stringifyExact } from "../../base/json.js";
import type { Attachment, Message } from "../../core/message.js";
import { quote } from "../quote.js";
import { type Content, toolResult, userMessages } from "../read/content.js";
import { entryReader } from "../read/each.js";
import { Field, onlyChoice, readRole } from "../read/field.js";
import { type CallIds, AssistantBuilder } from "../read/assistant.js";

const UPLOADS = "https://generativelanguage.googleapis.com/";

export const readMessages = entryReader((entry, _index, idOf) => {
  const { content, grounding } = unwrap(entry);
  const unnamed = content === entry ? "user" : "model";
  const role = content.at("role").label()
    ? readRole(content, ["user", "model", "function", "tool"])
    : unnamed;
  const parts = content.at("parts");
  // A reply that was blocked, or that spent all its tokens on thought, has no parts.
  if (role === "model") return [readAssistant(parts.list(), grounding, idOf)];
  if (!parts.given) throw parts.invalid("Expected a list. Check that format names the right provider.");
  return userMessages("gemini", parts.list().map(readUserPart));
});

/** A whole response, or one of its candidates, stands for its content. */
function unwrap(entry: Field): { content: Field; grounding: JsonObject[] } {
  const wasBlocked = entry.at("promptFeedback").given && entry.at("candidates").list().length === 0;
  if (wasBlocked) return { content: new Field({}, entry.path), grounding: [] };
  const candidate = entry.at("candidates").given ? onlyChoice(entry.at("candidates")) : entry;
  const content = candidate.at("content");
  if (candidate.at("role").given || (!content.given && !candidate.at("finishReason").given)) {
    return { content: candidate, grounding: [] };
  }
  const sources = ["groundingMetadata", "citationMetadata"].filter((key) => candidate.at(key).given);
  return {
    content: content.optional ?? new Field({}, content.path),
    grounding: sources.map((key) => ({ [key]: candidate.at(key).value })),
  };
}

function readAssistant(parts: readonly Field[], grounding: readonly JsonObject[], idOf: CallIds): Message {
  const assistant = new AssistantBuilder("gemini");
  for (const part of parts) {
    const extra = { thoughtSignature: part.at("thoughtSignature").label() };
    const call = part.at("functionCall").optional;
    const attachment = readMedia(part);
    if (call) {
      const id = idOf(call.at("id").label());
      assistant.call({ id, name: call.at("name").name(), arguments: call.at("args").arguments() }, extra);
    } else if (part.at("functionResponse").given)
      throw part.invalid("A functionResponse belongs to the user role.");
    else if (part.at("thought").value === true) assistant.opaque(inRestForm(part.object()));
    else if (attachment) assistant.attachment(attachment, extra);
    else if (part.at("text").given) assistant.text(part.at("text").string(), extra, true);
    else if (Object.values(part.object()).some((member) => member !== null))
      assistant.opaque(inRestForm(part.object()));
  }
  for (const block of grounding) assistant.opaque(block);
  return assistant.message();
}

/** A part without Python's nulls and snake_case. Below its members' own fields lies the model's data. */
function inRestForm(object: JsonObject, levels = 2): JsonObject {
  const members = Object.entries(object).filter(([, member]) => member != null);
  return Object.fromEntries(
    members.map(([key, member]) => [
      key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      levels > 1 && isObject(member) ? inRestForm(member, levels - 1) : member,
    ]),
  );
}

function readUserPart(part: Field): Content | Message {
  const result = part.at("functionResponse").optional;
  if (result) return readResult(result);
  const clip = part.at("videoMetadata").optional;
  if (clip && !clip.keepsUnknown)
    throw clip.unsupported("The choice of a part of a video", "Send only that part.");
  return clip ? { block: part.object() } : readContent(part);
}

function readContent(part: Field): Content {
  const content = readMedia(part) ?? part.at("text").optional?.string();
  if (content !== undefined) return content;
  return part.unknown(`A part that holds ${quote(Object.keys(inRestForm(part.object())).join(", "))}`);
}

function readResult(result: Field): Message {
  const response = result.at("response").optional?.object() ?? { output: "" };
  const [only, ...others] = Object.keys(response);
  const key =
    others.length === 0 && (only === "output" || (only === "error" && response.error)) ? only : undefined;
  const value = key ? response[key] : response;
  const text = typeof value === "string" ? value : stringifyExact(value ?? null);
  return toolResult("gemini", [text, ...result.at("parts").list().map(readContent)], {
    toolCallId: result.at("id").label(),
    name: result.at("name").name(),
    failed: key === "error",
    kind: typeof value === "string" || isObject(value) ? undefined : "json",
  });
}

function readMedia(part: Field): Attachment | undefined {
  const inline = part.at("inlineData").optional;
  const media = inline ?? part.at("fileData").optional;
  if (!media) return undefined;
  const mediaType = media.at("mimeType").label();
  const kind = mediaType?.startsWith("image/") ? "image" : "file";
  const detail = part.at("mediaResolution").optional?.at("level").label();
  const about = { kind, mediaType, detail, name: media.at("displayName").label() } as const;
  if (inline) return { ...about, data: inline.at("data").base64() };
  const uri = media.at("fileUri").string();
  return uri.startsWith(UPLOADS) ? { ...about, fileId: uri, provider: "gemini" } : { ...about, url: uri };
}
