import type { Message, ToolCall } from "../../core/message.js";
import { mediaTypeOf, sourceAt } from "../media.js";
import { present, unlessEmpty } from "../members.js";
import { quote } from "../quote.js";
import { type Content, gather, toolResult } from "../read/content.js";
import { Field, onlyChoice, readRole, refuseKeys } from "../read/field.js";
import { type CallIds, callIds, AssistantBuilder } from "../read/assistant.js";

/** Where servers that speak this format put a model's reasoning. OpenAI itself returns none. */
export const REASONING_FIELDS = ["reasoning_content", "reasoning_details", "reasoning"];

export function readMessages(messages: readonly unknown[], path: string): Message[] {
  const idOf = callIds();
  return new Field(messages, path).list().map((entry) => readMessage(unwrap(entry), idOf));
}

/** A whole completion, or one of its choices, stands for its message. */
function unwrap(entry: Field): Field {
  const choice = entry.at("choices").given ? onlyChoice(entry.at("choices")) : entry;
  return choice.at("role").given ? choice : (choice.at("message").optional ?? choice);
}

function readMessage(message: Field, idOf: CallIds): Message {
  const role = readRole(message, ["user", "assistant", "tool", "function"]);
  refuseKeys(message, ["toolCalls", "toolCallId", "attachments", "parts"]);
  const name = message.at("name").label();
  if (role === "assistant") return readAssistant(message, idOf).message(name);
  const contents = readContents(message.at("content"));
  if (role === "user") return present({ role, ...gather(contents), name });
  return toolResult(contents, { toolCallId: message.at("tool_call_id").label(), name });
}

function readAssistant(message: Field, idOf: CallIds): AssistantBuilder {
  const assistant = new AssistantBuilder("openai-chat");
  for (const key of REASONING_FIELDS) {
    if (message.at(key).value) assistant.opaque({ [key]: message.at(key).value });
  }
  const audio = message.at("audio").optional;
  if (audio) assistant.opaque({ audio: { id: audio.at("id").string() } });

  const spoken = [message.at("refusal").label(), audio?.at("transcript").label()];
  const said = gather([
    ...readContents(message.at("content")),
    ...spoken.filter((text) => text !== undefined),
  ]);
  const annotations = unlessEmpty(
    message
      .at("annotations")
      .list()
      .map((each) => each.object()),
  );
  if (said.content !== "" || annotations) assistant.text(said.content, { annotations });
  for (const attachment of said.attachments ?? []) assistant.attachment(attachment);

  for (const call of message.at("tool_calls").list()) {
    const id = idOf(call.at("id").label());
    assistant.call({ id, ...readCall(call) }, { extra_content: call.at("extra_content").value });
  }
  const legacy = message.at("function_call").optional;
  if (legacy) assistant.call({ id: idOf(undefined), ...readFunction(legacy) });
  return assistant;
}

function readCall(call: Field): Omit<ToolCall, "id"> {
  const custom = call.at("custom").optional;
  if (!custom) return readFunction(call.at("function"));
  return { name: custom.at("name").name(), arguments: custom.at("input").string() };
}

function readFunction(call: Field): Omit<ToolCall, "id"> {
  return { name: call.at("name").name(), arguments: call.at("arguments").arguments() };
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
    case "file":
      return readFile(part.at(type), "openai-chat");
    default:
      throw part.unsupported(`A part of type ${quote(type)}`);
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
