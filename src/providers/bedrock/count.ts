import type { JsonObject } from "../../base/json.js";
import { claudeSwitches } from "../counting/claude-options.js";
import { countingFor } from "../counting/counting.js";
import {
  builtInTool,
  listOf,
  mediaOf,
  messagesAt,
  objectOf,
  partsOf,
  textOf,
  textPart,
  unknownBlock,
  type Part,
  type Setup,
  type Tool,
} from "../counting/prompt.js";

export const counting = countingFor({
  messagesOf: (request) => messagesAt(request, "messages"),
  setupOf,
  readItem: (message) => ({ role: textOf(message.role), parts: partsOf(message.content, readBlock) }),
  readTool,
});

function at(value: unknown, ...path: readonly string[]): unknown {
  return path.reduce((parent, key) => objectOf(parent)[key], value);
}

function setupOf(request: JsonObject): Setup {
  const choice = objectOf(at(request, "toolConfig", "toolChoice"));
  const schema = at(request, "outputConfig", "textFormat", "structure", "jsonSchema", "schema");
  return {
    system: partsOf(request.system, readBlock),
    tools: listOf(at(request, "toolConfig", "tools")),
    forcedTool: (choice.any ?? choice.tool) ? textOf(at(choice, "tool", "name")) : undefined,
    switches: claudeSwitches(objectOf(request.additionalModelRequestFields)),
    answerSchema: schema ? { name: "", description: "", schema } : undefined,
  };
}

function readTool(tool: JsonObject): Tool[] {
  if (tool.cachePoint) return [];
  if (!tool.toolSpec) return [builtInTool(tool)];
  const { name, description, inputSchema } = objectOf(tool.toolSpec);
  return [{ name: textOf(name), description: textOf(description), schema: at(inputSchema, "json") }];
}

function readBlock(block: JsonObject): Part[] {
  if (block.cachePoint) return [];
  if (block.text !== undefined) return [textPart(block.text)];
  if (block.json !== undefined) return [{ kind: "data", value: block.json }];
  if (block.image) return [mediaOf("image", "", at(block.image, "source", "bytes"))];
  if (block.video) return [mediaOf("file", "video/*", at(block.video, "source", "bytes"))];
  if (block.audio) return [mediaOf("file", "audio/*", at(block.audio, "source", "bytes"))];
  if (block.document) {
    const { text, bytes } = objectOf(at(block.document, "source"));
    return [typeof text === "string" ? textPart(text) : mediaOf("file", "", bytes)];
  }
  if (block.toolUse) {
    const { name, input } = objectOf(block.toolUse);
    return [{ kind: "call", name: textOf(name), input }];
  }
  if (block.toolResult) {
    const { content } = objectOf(block.toolResult);
    return [{ kind: "result", parts: partsOf(content, readBlock) }];
  }
  if (!block.reasoningContent) return unknownBlock(block);
  const { reasoningText, redactedContent } = objectOf(block.reasoningContent);
  const sealed = textOf(at(reasoningText, "signature") ?? redactedContent);
  return [{ kind: "reasoning", text: textOf(at(reasoningText, "text")), sealed }];
}
