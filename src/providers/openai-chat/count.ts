import type { JsonObject } from "../../base/json.js";
import { countingFor } from "../counting/counting.js";
import { forcedOpenAiTool, openAiAnswerSchema, openAiRole, readOpenAiTool } from "../counting/openai.js";
import {
  listOf,
  mediaAt,
  mediaOf,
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
  messagesOf: (request) => messagesAt(request, "messages"),
  setupOf: (request) => ({
    system: [],
    tools: listOf(request.tools ?? request.functions),
    forcedTool: forcedOpenAiTool(request.tool_choice ?? request.function_call),
    // Hosts turn these into Claude's thinking.
    switches: (request.reasoning ?? request.reasoning_effort ?? request.thinking) ? ["thinking"] : [],
    answerSchema: openAiAnswerSchema(request.response_format),
  }),
  readItem,
  readTool: readOpenAiTool,
});

function readItem(message: JsonObject): Entry {
  const role = openAiRole(message.role);
  const name = textOf(message.name);
  const parts = partsOf(message.content ?? message.refusal, readBlock);
  if (role === "tool" || role === "function") {
    return { role, parts: [{ kind: "result", parts, ...(name ? { name } : {}) }] };
  }
  const calls = listOf(message.tool_calls ?? message.function_call).map(objectOf);
  return { role, name, parts: [...readReasoning(message, calls), ...parts, ...calls.map(readCall)] };
}

/** Servers that speak this format for other models have added fields for reasoning. */
function readReasoning(message: JsonObject, calls: readonly JsonObject[]): Part[] {
  const details = listOf(message.reasoning_details).map(objectOf);
  const text =
    textOf(message.reasoning_content ?? message.reasoning) ||
    details.map((each) => textOf(each.text)).join("");
  const seals = [
    ...details.map((each) => each.data ?? each.signature),
    ...calls.map((call) => objectOf(objectOf(call.extra_content).google).thought_signature),
  ];
  const sealed = seals.map(textOf).join("");
  return text || sealed ? [{ kind: "reasoning", text, sealed }] : [];
}

function readCall(call: JsonObject): Part {
  const inner = objectOf(call.function ?? call.custom ?? call);
  return {
    kind: "call",
    name: textOf(inner.name),
    input: inner.arguments ?? inner.input,
  };
}

function readBlock(block: JsonObject): Part[] {
  switch (block.type) {
    case "text":
    case "refusal":
      return [textPart(block.text ?? block.refusal)];
    case "image_url": {
      const image = objectOf(block.image_url);
      return [mediaAt("image", image.url ?? block.image_url, image.detail)];
    }
    case "file":
      return [mediaAt("file", objectOf(block.file).file_data)];
    case "document_url":
      return [mediaAt("file", block.document_url)];
    case "video_url":
      return [mediaAt("file", objectOf(block.video_url).url)];
    case "input_audio":
      return [mediaOf("file", "audio/*", objectOf(block.input_audio).data)];
    default:
      return unknownBlock(block);
  }
}
