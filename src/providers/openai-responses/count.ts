import type { JsonObject } from "../../base/json.js";
import { countingFor } from "../counting/counting.js";
import { forcedOpenAiTool, openAiAnswerSchema, openAiRole, readOpenAiTool } from "../counting/openai.js";
import {
  listOf,
  mediaAt,
  messagesAt,
  objectOf,
  partsOf,
  textOf,
  textPart,
  unknownBlock,
  type Entry,
  type Part,
} from "../counting/prompt.js";

export const counting = countingFor({
  messagesOf: (request) =>
    (request.previous_response_id ?? request.conversation ?? request.prompt ?? request.instructions)
      ? listOf(request.input)
      : messagesAt(request, "input"),
  setupOf: (request) => ({
    system: partsOf(request.instructions, readBlock),
    tools: listOf(request.tools),
    forcedTool: forcedOpenAiTool(request.tool_choice),
    answerSchema: openAiAnswerSchema(objectOf(request.text).format),
  }),
  readItem,
  readTool: readOpenAiTool,
});

const STORED: Part = { kind: "held", what: "the items that are given only by their id" };

function readItem(item: JsonObject): Entry {
  switch (item.type ?? (item.role === undefined && item.id ? "item_reference" : "message")) {
    case "message":
      return { role: openAiRole(item.role), parts: partsOf(item.content, readBlock) };
    case "function_call":
    case "custom_tool_call": {
      const input = item.arguments ?? item.input;
      return { role: "assistant", parts: [{ kind: "call", name: textOf(item.name), input }] };
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return { role: "tool", parts: [{ kind: "result", parts: partsOf(item.output, readBlock) }] };
    case "additional_tools":
    case "tool_search_output": {
      const tools = listOf(item.tools).flatMap((tool) => readOpenAiTool(objectOf(tool)));
      return {
        role: "tool",
        parts: [{ kind: "tools", tools: tools.map((tool) => ({ ...tool, hidden: undefined })) }],
      };
    }
    case "computer_call_output":
      return {
        role: "tool",
        parts: [{ kind: "result", parts: [mediaAt("image", objectOf(item.output).image_url)] }],
      };
    case "item_reference":
      return { role: "assistant", parts: [STORED] };
    case "reasoning": {
      const texts = [item.summary, item.content].flatMap(listOf).map((part) => textOf(objectOf(part).text));
      const sealed = textOf(item.encrypted_content);
      const isStored = sealed === "" && listOf(item.content).length === 0;
      return {
        role: "assistant",
        parts: [{ kind: "reasoning", text: texts.join("\n"), sealed }, ...(isStored ? [STORED] : [])],
      };
    }
    default:
      return { role: "assistant", parts: unknownBlock(item) };
  }
}

function readBlock(block: JsonObject): Part[] {
  switch (block.type) {
    case "input_text":
    case "output_text":
    case "refusal":
      return [textPart(block.text ?? block.refusal)];
    case "input_image":
      return [mediaAt("image", block.image_url, block.detail)];
    case "input_file":
      return [mediaAt("file", block.file_data ?? block.file_url)];
    default:
      return unknownBlock(block);
  }
}
