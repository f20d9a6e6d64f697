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

function setupOf(request: JsonObject): Setup {
  const choice = objectOf(request.tool_choice);
  const { schema } = objectOf(objectOf(request.output_config).format ?? request.output_format);
  return {
    system: partsOf(request.system, readBlock),
    tools: listOf(request.tools),
    forcedTool: choice.type === "any" || choice.type === "tool" ? textOf(choice.name) : undefined,
    switches: claudeSwitches(request),
    answerSchema: schema ? { name: "", description: "", schema } : undefined,
  };
}

function readTool(tool: JsonObject): Tool[] {
  if (tool.input_schema === undefined) return [builtInTool(tool)];
  const hidden = tool.defer_loading === true ? "deferred" : undefined;
  return [
    { name: textOf(tool.name), description: textOf(tool.description), schema: tool.input_schema, hidden },
  ];
}

// It stands in for the tags that Claude is shown, which take about as many tokens.
const AROUND_A_DOCUMENT =
  '<documents>\n<document index="1" media_type="text/plain">\n<document_content>\n</document_content>\n</document>\n</documents>';

function readBlock(block: JsonObject): Part[] {
  switch (block.type) {
    case "text":
      return [textPart(block.text)];
    case "image":
    case "document": {
      const source = objectOf(block.source);
      if (source.type === "text" || source.type === "content") {
        return partsOf(
          [AROUND_A_DOCUMENT, block.title, block.context, source.data ?? source.content].flat(),
          readBlock,
        );
      }
      return [mediaOf(block.type === "image" ? "image" : "file", source.media_type, source.data)];
    }
    case "container_upload":
      return [mediaOf("file", "", undefined)];
    case "tool_use":
    case "mcp_tool_use":
    case "server_tool_use":
      return [{ kind: "call", name: textOf(block.name), input: block.input }];
    case "tool_result":
      return [{ kind: "result", parts: partsOf(block.content, readBlock) }];
    case "thinking":
    case "redacted_thinking":
      return [
        { kind: "reasoning", text: textOf(block.thinking), sealed: textOf(block.signature ?? block.data) },
      ];
    default:
      return unknownBlock(block);
  }
}
