import type { Message } from "../../core/message.js";
import { mediaTypeOf, sourceAt } from "../media.js";
import { present, unlessEmpty, withoutNulls } from "../members.js";
import { quote } from "../quote.js";
import { type Content, gather, instruction, toolResult } from "../read/content.js";
import { entryReader } from "../read/each.js";
import { type Field, isInstruction, onlyChoice, readRole, refuseKeys } from "../read/field.js";
import { type CallIds, AssistantBuilder } from "../read/assistant.js";

/** Where servers that speak this format put a model's reasoning. OpenAI itself returns none. */
export const REASONING_FIELDS = ["reasoning_content", "reasoning_details", "reasoning", "extra_content"];

export const readMessages = entryReader((entry, index, idOf) => readMessage(unwrap(entry), index, idOf));

/** A whole completion, or one of its choices, stands for its message. */
function unwrap(entry: Field): Field {
  const choice = entry.at("choices").given ? onlyChoice(entry.at("choices")) : entry;
  return choice.at("role").given ? choice : (choice.at("message").optional ?? choice);
}

function readMessage(message: Field, index: number, idOf: CallIds): Message {
  if (isInstruction(message, index)) {
    return instruction("openai-chat", message.at("role").string(), readContents(message.at("content")));
  }
  const role = readRole(message, ["user", "assistant", "tool", "function"]);
  refuseKeys(message, ["toolCalls", "toolCallId", "attachments", "parts"]);
  const name = message.at("name").label();
  if (role === "assistant") return readAssistant(message, idOf).message(name);
  const contents = readContents(message.at("content"));
  if (role === "user") return present({ role, ...gather("openai-chat", contents), name });
  return toolResult("openai-chat", contents, { toolCallId: message.at("tool_call_id").label(), name });
}

function readAssistant(message: Field, idOf: CallIds): AssistantBuilder {
  const assistant = new AssistantBuilder("openai-chat");
  for (const key of [...REASONING_FIELDS, "executed_tools"]) {
    const { value } = message.at(key);
    if (Array.isArray(value) ? value.length > 0 : value) assistant.opaque({ [key]: value });
  }
  // One host fills every field that a reply lacks with empty strings.
  const audio = message.at("audio").optional;
  if (audio?.at("id").label()) assistant.opaque({ audio: { id: audio.at("id").string() } });

  const content = message.at("content");
  const parts = [
    ...(typeof content.value === "string" ? [] : content.list()),
    ...message.at("images").list(),
  ];
  const isThinking = (part: Field): boolean => part.at("type").value === "thinking";
  for (const part of parts.filter(isThinking)) assistant.opaque(withoutNulls(part.object()));
  const said = gather("openai-chat", [
    typeof content.value === "string" ? content.value : "",
    ...parts.filter((part) => !isThinking(part)).map(readPart),
    message.at("refusal").label() ?? "",
    audio?.at("transcript").label() ?? "",
  ]);
  const annotations = unlessEmpty(
    message
      .at("annotations")
      .list()
      .map((each) => each.object()),
  );
  if (said.content !== "" || annotations)
    assistant.text(said.content, { annotations, prefix: message.at("prefix").value || undefined });
  for (const attachment of said.attachments ?? []) assistant.attachment(attachment);

  for (const call of message.at("tool_calls").list()) {
    const isCustom =
      call.at("type").value === "custom" || (call.at("custom").given && !call.at("function").given);
    const called = call.at(isCustom ? "custom" : "function");
    const text = called.at(isCustom ? "input" : "arguments").arguments();
    assistant.call(
      { id: idOf(call.at("id").label()), name: called.at("name").name(), arguments: text },
      { type: isCustom ? "custom" : undefined, extra_content: call.at("extra_content").value },
    );
  }
  const legacy = message.at("function_call").optional;
  const name = legacy?.at("name").label();
  if (legacy && name)
    assistant.call({ id: idOf(undefined), name, arguments: legacy.at("arguments").arguments() });
  return assistant;
}

function readContents(content: Field): Content[] {
  return typeof content.value === "string" ? [content.value] : content.list().map(readPart);
}

function readPart(part: Field): Content {
  const type = part.at("type").string();
  switch (type) {
    case "text":
    case "refusal":
      return part.at(type).string();
    case "image_url": {
      const image = part.at(type);
      if (typeof image.value === "string") return { kind: "image", ...sourceAt(image.value) };
      return { kind: "image", ...sourceAt(image.at("url").string()), detail: image.at("detail").label() };
    }
    case "input_audio": {
      const audio = part.at(type);
      const format = audio.at("format").string();
      return {
        kind: "file",
        mediaType: mediaTypeOf(format) ?? `audio/${format}`,
        data: audio.at("data").base64(),
      };
    }
    case "document_url":
      return { kind: "file", ...sourceAt(part.at(type).string()), name: part.at("document_name").label() };
    case "file":
      return readFile(part.at(type), "openai-chat");
    default:
      return part.unknown(`A part of type ${quote(type)}`);
  }
}

/** A file, which both of OpenAI's formats give by the same fields. */
export function readFile(file: Field, provider: string): Content {
  const about = {
    kind: "file",
    name: file.at("filename").label(),
    detail: file.at("detail").label(),
  } as const;
  const fileId = file.at("file_id").label();
  if (fileId !== undefined) return { ...about, fileId, provider };
  const url = file.at("file_url").label();
  if (url !== undefined) return { ...about, ...sourceAt(url) };
  const data = file.at("file_data").string();
  return { ...about, ...(data.startsWith("data:") ? sourceAt(data) : { data }) };
}
