import type { Attachment, Message } from "../../core/message.js";
import { sourceAt } from "../media.js";
import { omit, unlessEmpty, withoutNulls } from "../members.js";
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
import { Field, isInstruction, readRole, refuseKeys } from "../read/field.js";
import { type CallIds, AssistantBuilder } from "../read/assistant.js";

/** Blocks that no other provider has, by the kind of message that holds them. */
export const OWN_BLOCKS: ReadonlyMap<unknown, string> = new Map([
  ["tool_reference", "tool"],
  ["browser_state", "tool"],
  ["container_upload", "user"],
  ["tool_addition", "system"],
  ["tool_removal", "system"],
]);

export const readMessages = entryReader((message, index, idOf) => {
  if (isInstruction(message, index)) {
    return [instruction("anthropic", "system", blocksOf(message.at("content")).flatMap(readContent))];
  }
  const role = readRole(message, ["user", "assistant"]);
  refuseKeys(message, ["tool_calls", "toolCalls", "parts"]);
  const blocks = blocksOf(message.at("content"));
  return role === "user"
    ? userMessages("anthropic", blocks.flatMap(readUserBlock))
    : [readAssistant(blocks, idOf)];
});

function blocksOf(content: Field): Field[] {
  const { value, path } = content;
  return typeof value === "string" ? [new Field({ type: "text", text: value }, path)] : content.list();
}

function readAssistant(blocks: readonly Field[], idOf: CallIds): Message {
  const assistant = new AssistantBuilder("anthropic");
  // Citations split a sentence into several blocks.
  const cited = blocks.some((block) => block.at("citations").list().length > 0);
  for (const block of blocks) {
    const type = block.at("type").string();
    if (type === "text") {
      const citations = block
        .at("citations")
        .list()
        .map((citation) => citation.object());
      assistant.text(block.at("text").string(), { citations: unlessEmpty(citations) }, cited);
    } else if (type === "tool_use") {
      const caller = block.at("caller").optional?.object();
      assistant.call(
        {
          id: idOf(block.at("id").label()),
          name: block.at("name").name(),
          arguments: block.at("input").arguments(),
        },
        {
          caller: caller?.type === "direct" ? undefined : caller,
          toolset_name: block.at("toolset_name").label(),
        },
      );
    } else if (type === "image") assistant.attachment({ kind: "image", ...readSource(block.at("source")) });
    else if (type === "tool_result") throw block.invalid("A tool_result belongs in a user message.");
    else assistant.opaque(omit(withoutNulls(block.object()), ["cache_control"]));
  }
  return assistant.message();
}

function readUserBlock(block: Field): (Content | Message)[] {
  if (block.at("type").value !== "tool_result") return readContent(block);
  const status = block.at("status");
  if (status.value === "running")
    throw status.unsupported("A result that is still running", "Send the final one.");
  const failed = block.at("is_error").value === true || status.value === "failed";
  const contents = blocksOf(block.at("content")).flatMap(readContent);
  return [toolResult("anthropic", contents, { toolCallId: block.at("tool_use_id").label(), failed })];
}

function readContent(block: Field): Content[] {
  const type = block.at("type").string();
  switch (type) {
    case "text":
      return [block.at("text").string()];
    case "image":
      return [{ kind: "image", ...readSource(block.at("source")) }];
    case "document":
      return [
        ...readDocument(block.at("source"), block.at("title").label()),
        block.at("context").label() ?? "",
      ];
    case "search_result": {
      const passages = block
        .at("content")
        .list()
        .map((passage) => passage.at("text").string());
      return [searchResult(block.at("title").string(), block.at("source").string(), passages)];
    }
    default:
      if (OWN_BLOCKS.has(type)) return [{ block: omit(withoutNulls(block.object()), ["cache_control"]) }];
      return [block.unknown(`A block of type ${quote(type)}`)];
  }
}

function readDocument(source: Field, name: string | undefined): Content[] {
  const type = source.at("type").value;
  if (type === "text") return [textFile(source.at("data").string(), name)];
  if (type === "content") return [name ?? "", ...blocksOf(source.at("content")).flatMap(readContent)];
  return [
    { kind: "file", ...(type === "url" && { mediaType: "application/pdf" }), ...readSource(source), name },
  ];
}

function readSource(source: Field): Omit<Attachment, "kind"> {
  const type = source.at("type").string();
  if (type === "base64")
    return { mediaType: source.at("media_type").string(), data: source.at("data").base64() };
  if (type === "url") return sourceAt(source.at("url").string());
  if (type === "file") return { fileId: source.at("file_id").string(), provider: "anthropic" };
  throw source.unsupported(`A source of type ${quote(type)}`);
}
