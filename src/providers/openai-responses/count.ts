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

function readItem(item: JsonObject): Entry {
  switch (item.type ?? "message") {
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
    case "reasoning": {
      const texts = [item.summary, item.content].flatMap(listOf).map((part) => textOf(objectOf(part).text));
      const sealed = textOf(item.encrypted_content);
      return { role: "assistant", parts: [{ kind: "reasoning", text: texts.join("\n"), sealed }] };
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
