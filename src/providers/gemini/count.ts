import type { JsonObject } from "../../base/json.js";
import { countingFor } from "../counting/counting.js";
import {
  builtInTool,
  field,
  listOf,
  mediaOf,
  messagesAt,
  objectOf,
  partsOf,
  textOf,
  textPart,
  unknownBlock,
  type Entry,
  type Part,
  type Setup,
  type Tool,
} from "../counting/prompt.js";

export const counting = countingFor({
  messagesOf: (request) => messagesAt(request, "contents"),
  setupOf,
  readItem,
  readTool,
});

function setupOf(request: JsonObject): Setup {
  // Google's SDK keeps everything but the contents under `config`.
  const body = { ...objectOf(request.config), ...request };
  const system = field(body, "systemInstruction");
  // `responseJsonSchema` only constrains decoding, and is not billed.
  const schema = field(field(body, "generationConfig") ?? body, "responseSchema");
  return {
    system: partsOf(field(system, "parts") ?? system, readPart),
    tools: listOf(body.tools),
    answerSchema: schema ? { name: "", description: "", schema } : undefined,
  };
}

function readTool(tool: JsonObject): Tool[] {
  const declarations = field(tool, "functionDeclarations") ?? (tool.name === undefined ? undefined : tool);
  if (declarations === undefined) return [builtInTool(tool)];
  return listOf(declarations).map((declaration) => ({
    name: textOf(field(declaration, "name")),
    description: textOf(field(declaration, "description")),
    schema: field(declaration, "parametersJsonSchema") ?? field(declaration, "parameters"),
  }));
}

function readItem(content: JsonObject): Entry {
  const role = content.role === "model" ? "assistant" : "user";
  return { role, parts: partsOf(content.parts ?? content, readPart) };
}

function readPart(part: JsonObject): Part[] {
  const sealed = textOf(field(part, "thoughtSignature"));
  if (part.thought === true) return [{ kind: "reasoning", text: textOf(part.text), sealed }];
  return sealed ? [{ kind: "reasoning", text: "", sealed }, ...readData(part)] : readData(part);
}

function readData(part: JsonObject): Part[] {
  if (typeof part.text === "string") return [textPart(part.text)];

  const call = field(part, "functionCall");
  if (call) return [{ kind: "call", name: textOf(field(call, "name")), input: field(call, "args") }];

  const result = field(part, "functionResponse");
  if (result) {
    const parts: Part[] = [
      { kind: "data", value: field(result, "response") },
      ...partsOf(field(result, "parts"), readData),
    ];
    return [{ kind: "result", name: textOf(field(result, "name")), parts }];
  }

  const media = field(part, "inlineData") ?? field(part, "fileData");
  if (!media) return unknownBlock({ ...part, thoughtSignature: undefined, thought_signature: undefined });
  const mediaType = textOf(field(media, "mimeType"));
  return [mediaOf(mediaType.startsWith("image/") ? "image" : "file", mediaType, field(media, "data"))];
}
