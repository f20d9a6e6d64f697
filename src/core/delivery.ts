import { isObject, type JsonObject } from "../base/json.js";
import type { ToolSpec } from "./message.js";
import { Passage } from "./passage.js";

export const DELIVERY_TOOL = "submit_deliverable";

export interface Deliverable {
  readonly description: string;
  readonly schema: JsonObject;
}

export function deliveryInstructions({ description }: Deliverable): Passage {
  const text =
    `This turn must end in a deliverable: ${description}\n` +
    `When it is ready, call ${DELIVERY_TOOL} once, with all of it. An answer in plain text does not deliver it.`;
  return Passage.of(text);
}

export function deliveryTool({ schema }: Deliverable): ToolSpec {
  return {
    name: DELIVERY_TOOL,
    description: "Hands over the finished deliverable.",
    inputSchema: needsWrapping(schema) ? wrap(schema) : schema,
  };
}

/** The deliverable in the arguments of a call to the tool. */
export function deliveredIn(input: unknown, { schema }: Deliverable): unknown {
  return needsWrapping(schema) && isObject(input) ? input.value : input;
}

// A tool's input is always an object, so any other deliverable goes under `value`.
function needsWrapping(schema: JsonObject): boolean {
  if (schema.type !== undefined) return schema.type !== "object";
  if (schema.enum !== undefined || schema.const !== undefined) return true;
  const choices = schema.anyOf ?? schema.oneOf;
  return Array.isArray(choices) && choices.some((choice) => isObject(choice) && needsWrapping(choice));
}

function wrap({ $schema, $id: _id, ...schema }: JsonObject): JsonObject {
  const value = rebase(schema);
  return {
    ...($schema !== undefined && { $schema }),
    type: "object",
    required: ["value"],
    properties: { value },
  };
}

function rebase(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(rebase);
  if (!isObject(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, member]) => [
      key,
      key === "$ref" && typeof member === "string"
        ? member.replace(/^#(?=\/|$)/, "#/properties/value")
        : rebase(member),
    ]),
  );
}
