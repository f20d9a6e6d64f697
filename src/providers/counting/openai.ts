import type { JsonObject } from "../../base/json.js";
import { builtInTool, objectOf, textOf, type Tool } from "./prompt.js";

// Chat nests a tool, a choice or a schema under a key named for its type; Responses has the same fields flat.
function unnested(value: unknown): JsonObject {
  const outer = objectOf(value);
  return { ...outer, ...objectOf(outer[textOf(outer.type)]) };
}

export function readOpenAiTool(item: JsonObject): Tool[] {
  const tool = unnested(item);
  if (tool.defer_loading === true) return [];
  if ((tool.type ?? "function") !== "function") return [builtInTool(item)];
  return [{ name: textOf(tool.name), description: textOf(tool.description), schema: tool.parameters }];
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
