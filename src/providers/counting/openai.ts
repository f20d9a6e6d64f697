import type { JsonObject } from "../../base/json.js";
import { builtInTool, listOf, objectOf, textOf, type Tool } from "./prompt.js";

// Chat nests a tool, a choice or a schema under a key named for its type; Responses has the same fields flat.
// Mistral leaves out the type.
function unnested(value: unknown): JsonObject {
  const outer = objectOf(value);
  return { ...outer, ...objectOf(outer[textOf(outer.type ?? "function")]) };
}

export function readOpenAiTool(item: JsonObject): Tool[] {
  const tool = unnested(item);
  if (tool.type === "namespace")
    return listOf(tool.tools).flatMap((inner) => readOpenAiTool(objectOf(inner)));
  if (tool.type === "custom") return [{ ...builtInTool(item), hidden: undefined }];
  if ((tool.type ?? "function") !== "function") return [builtInTool(item)];
  const hidden = tool.defer_loading === true ? "deferred" : undefined;
  return [
    { name: textOf(tool.name), description: textOf(tool.description), schema: tool.parameters, hidden },
  ];
}

export function forcedOpenAiTool(choice: unknown): string | undefined {
  return choice === "required" ? "" : textOf(unnested(choice).name) || undefined;
}

export function openAiAnswerSchema(format: unknown): Tool | undefined {
  const { name, description, schema } = unnested(format);
  return schema ? { name: textOf(name), description: textOf(description), schema } : undefined;
}

export function openAiRole(role: unknown): string {
  return role === "developer" ? "system" : textOf(role);
}
