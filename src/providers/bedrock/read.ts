import { type JsonObject, stringifyExact } from "../../base/json.js";
import type { Attachment, Message } from "../../core/message.js";
import { mediaTypeOf } from "../media.js";
import { present, withoutNulls } from "../members.js";
import { quote } from "../quote.js";
import {
  type Content,
  instruction,
  searchResult,
  textFile,
  toolResult,
  userMessages,
} from "../read/content.js";
import { entryReader } from "../read/each.js";
import { type Field, isInstruction, readRole } from "../read/field.js";
import { type CallIds, AssistantBuilder } from "../read/assistant.js";

const MEDIA = ["image", "document", "video", "audio"];

export const readMessages = entryReader((entry, index, idOf) => {
  const message = unwrap(entry);
  const role = isInstruction(message, index) ? "system" : readRole(message, ["user", "assistant"]);
  if (!message.at("content").given) throw message.at("content").invalid("Expected a list.");
  const blocks = message
    .at("content")
    .list()
    .filter((block) => !block.at("cachePoint").given);
  if (role === "system") return [instruction("bedrock", role, blocks.flatMap(readContent))];
  return role === "user"
    ? userMessages("bedrock", blocks.flatMap(readUserBlock))
    : [readAssistant(blocks, idOf)];
});

/** A whole response, or its output, stands for its message. */
function unwrap(entry: Field): Field {
  const output = entry.at("output").optional ?? entry;
  return output.at("message").optional ?? entry;
}

/** A block is a union: its one member names its kind. */
function kindOf(block: Field): string {
  const [kind, ...others] = Object.keys(withoutNulls(block.object()));
  if (kind !== undefined && others.length === 0) return kind;
  throw block.invalid(
    "Expected a block with one member, such as text. Check that format names the right provider.",
  );
}

function readAssistant(blocks: readonly Field[], idOf: CallIds): Message {
  const assistant = new AssistantBuilder("bedrock");
  const cited = blocks.some((block) => kindOf(block) === "citationsContent");
  for (const block of blocks) {
    const kind = kindOf(block);
    const member = block.at(kind);
    if (kind === "text") assistant.text(member.string(), {}, cited);
    else if (kind === "citationsContent") {
      assistant.text(
        textsIn(member.at("content")).join(""),
        { citations: member.at("citations").value },
        true,
      );
    } else if (kind === "toolUse" && member.at("type").value !== "server_tool_use") {
      const id = idOf(member.at("toolUseId").label());
      assistant.call({ id, name: member.at("name").name(), arguments: member.at("input").arguments() });
    } else if (kind === "reasoningContent") assistant.opaque({ reasoningContent: readReasoning(member) });
    else if (MEDIA.includes(kind)) assistant.attachment(readMedia(kind, member));
    else assistant.opaque({ [kind]: member.value });
  }
  return assistant.message();
}

function readReasoning(reasoning: Field): JsonObject {
  const redacted = reasoning.at("redactedContent").optional;
  if (redacted) return { redactedContent: redacted.base64() };
  const thought = reasoning.at("reasoningText");
  return {
    reasoningText: present({ text: thought.at("text").string(), signature: thought.at("signature").label() }),
  };
}

function readUserBlock(block: Field): (Content | Message)[] {
  if (kindOf(block) !== "toolResult") return readContent(block);
  const result = block.at("toolResult");
  const about = { toolCallId: result.at("toolUseId").label(), failed: result.at("status").value === "error" };
  return [toolResult("bedrock", result.at("content").list().flatMap(readContent), about)];
}

function readContent(block: Field): Content[] {
  if (block.object().json === null && Object.keys(block.object()).length === 1) return ["null"];
  const kind = kindOf(block);
  const member = block.at(kind);
  if (kind === "text") return [member.string()];
  if (kind === "json") return [stringifyExact(member.value)];
  if (MEDIA.includes(kind)) return [readMedia(kind, member), member.at("context").label() ?? ""];
  if (kind === "searchResult") {
    return [
      searchResult(member.at("title").string(), member.at("source").string(), textsIn(member.at("content"))),
    ];
  }
  // Kept as plain text, it would no longer be what the guardrail checks.
  if (kind === "guardContent")
    throw block.unsupported("A guardContent block", "Send it as text: the guardrail then checks it all.");
  throw block.unsupported(`A block of kind ${quote(kind)}`);
}

const textsIn = (blocks: Field): string[] => blocks.list().map((block) => block.at("text").string());

function readMedia(kind: string, media: Field): Attachment {
  const source = media.at("source");
  const name = media.at("name").label();
  const text = source.at("text").optional?.string();
  if (text !== undefined || source.at("content").given) {
    return textFile(text ?? textsIn(source.at("content")).join("\n\n"), name);
  }

  const format = media.at("format").label();
  const known = format && mediaTypeOf(format);
  const mediaType = kind === "audio" && format && !known?.startsWith("audio/") ? `audio/${format}` : known;
  const about = { kind: kind === "image" ? "image" : "file", mediaType, name } as const;
  const location = source.at("s3Location").optional;
  if (!location) return { ...about, data: source.at("bytes").base64() };
  const uri = location.at("uri").string();
  const owner = location.at("bucketOwner").label();
  return owner ? { ...about, fileId: `${owner}:${uri}`, provider: "bedrock" } : { ...about, url: uri };
}
