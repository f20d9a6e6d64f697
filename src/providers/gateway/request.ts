import { isObject, type JsonObject } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import type { ProviderFormat } from "../../core/settings.js";
import { omit } from "../members.js";
import type { Field } from "../read/field.js";

/** System text, whether it is a string or a list of parts. */
export function systemText(...contents: readonly Field[]): string {
  const texts = contents.flatMap((content) =>
    typeof content.value === "string"
      ? content.value
      : content.list().map((part) => part.at("text").string()),
  );
  return texts.filter((text) => text !== "").join("\n\n");
}

/** The contents of the system messages that open a list. A later one is part of the conversation. */
export function leadingSystem(entries: readonly Field[]): Field[] {
  const isSystem = (entry: Field) =>
    ["system", "developer"].includes(entry.at("role").label() ?? "") && entry.at("content").given;
  const first = entries.findIndex((entry) => !isSystem(entry));
  return entries.slice(0, first < 0 ? undefined : first).map((entry) => entry.at("content"));
}

/** A tool of the client's, which goes to its own provider as `item`. `about` holds its name and description. */
export function clientTool(format: ProviderFormat, item: Field, about: Field, schema: Field): ToolSpec {
  return {
    name: about.at("name").name(),
    description: about.at("description").label() ?? "",
    inputSchema: schema.optional?.object() ?? { type: "object", properties: {} },
    written: { format, item: item.object() },
  };
}

/** Sorts a list of tools into the client's and the provider's own, for which `read` gives nothing. */
export function sortTools(list: readonly Field[], read: (tool: Field) => ToolSpec | undefined) {
  const specs = list.map(read);
  return {
    tools: specs.filter((spec) => spec !== undefined),
    providerTools: list.filter((_, index) => !specs[index]).map((tool) => tool.object()),
  };
}

/** Some hosts take -1 for no cap. What is no count is left for the provider to judge. */
export function capOf(...caps: readonly Field[]): number | undefined {
  return caps
    .map(({ value }) => value)
    .find((cap): cap is number => Number.isSafeInteger(cap) && Number(cap) > 0);
}

/** `Wire.withFields` for a format whose cap is one of these top-level keys. */
export function overCap(...keys: readonly string[]) {
  return (body: JsonObject, fields: JsonObject, keepsCap: boolean): JsonObject => ({
    ...(keepsCap ? body : omit(body, keys)),
    ...fields,
  });
}

// A mark stands on a block of a message, or on a block inside a tool's result.
const MARKS = ["cache_control", "prompt_cache_breakpoint"];
const HOLDS_BLOCKS = ["system", "messages", "input", "content", "output"];

/** The cache marks on a body's system text and messages. They are lost when a window is written. */
export function cacheMarks(body: JsonObject): JsonObject[] {
  const marks: JsonObject[] = [];
  function search(holder: JsonObject): void {
    for (const key of HOLDS_BLOCKS) {
      const list = holder[key];
      for (const block of Array.isArray(list) ? list : []) {
        if (!isObject(block)) continue;
        for (const name of MARKS) if (isObject(block[name])) marks.push(block[name]);
        search(block);
      }
    }
  }
  search(body);
  return marks;
}
