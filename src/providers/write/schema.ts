import { Defect, pointer } from "../../core/defect.js";
import { isObject, type JsonObject } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import { wellFormed } from "../../core/well-formed.js";
import { omit } from "../members.js";
import { quote } from "../quote.js";
import { flattenRoot, isCombined, NoPlainRoot, takesObjects } from "./schema-root.js";
import { changeSchemas, HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS, membersOf, type Move } from "./schema-walk.js";

type Note = (change: string) => void;

/**
 * A tool's schema as providers take it. No parameter is lost, renamed or wrapped: the caller runs a call
 * straight from the provider's reply, so its arguments must have the shape that the caller declared.
 */
export function adaptSchema(
  tool: ToolSpec,
  propertyName?: RegExp,
): { schema: JsonObject; changes: string[] } {
  const changes = new Set<string>();
  const note: Note = (change) => changes.add(change);
  const given = wellFormed(tool.inputSchema);
  if (given !== tool.inputSchema) note("each lone surrogate is U+FFFD");

  let schema = changeSchemas(plainRoot(given, tool.name, note), (each, move) =>
    withItems(withMapsMended(each, tool.name, note), move, note),
  );
  if (changes.has(TUPLES)) schema = omit(schema, ["$schema"]);
  if (propertyName)
    schema = changeSchemas(schema, (each, move) => withNamesTaken(each, propertyName, move, note));
  return { schema, changes: [...changes] };
}

function plainRoot(root: JsonObject, tool: string, note: Note): JsonObject {
  try {
    if (!takesObjects(root)) throw new NoPlainRoot("it takes no object");
    if (isCombined(root)) {
      note("the root is one object with the parameters of all its branches");
      return flattenRoot(root);
    }
  } catch (error) {
    if (!(error instanceof NoPlainRoot)) throw error;
    throw new Defect(
      "format-unsupported",
      `The inputSchema of tool ${quote(tool)} cannot be sent to a provider: ${error.message}. ` +
        'Give it the type "object" and list its parameters under properties.',
    );
  }
  if (root.type === "object" && "properties" in root) return root;
  note("the root states its type and properties");
  return { ...root, type: "object", properties: membersOf(root.properties) };
}

const NEVER_NULL = new Set([...HOLDS_SCHEMAS, "type", "required", "enum", "title", "description", "format"]);

/** A turn's own tools come as their language writes them: an empty map is `[]` in PHP, and null in Go. */
function withMapsMended(schema: JsonObject, tool: string, note: Note): JsonObject {
  let mended = schema;
  for (const [keyword, value] of Object.entries(schema)) {
    if (value === null && NEVER_NULL.has(keyword)) {
      note("keywords that are null are left out");
      mended = omit(mended, [keyword]);
    } else if (HOLDS_NAMED_SCHEMAS.has(keyword) && value !== undefined && !isObject(value)) {
      if (value !== null && !(Array.isArray(value) && value.length === 0)) {
        const fault = `The inputSchema of tool ${quote(tool)} cannot be sent to a provider: its ${keyword} is no object.`;
        throw new Defect("format-unsupported", `${fault} Give it a schema for each name.`);
      }
      note("empty maps are written as objects");
      mended = { ...mended, [keyword]: {} };
    }
  }
  return mended;
}

const TUPLES = "tuples are written with prefixItems";

function withItems(schema: JsonObject, move: Move, note: Note): JsonObject {
  if (Array.isArray(schema.items)) {
    note(TUPLES);
    move("/items", "/prefixItems");
    move("/additionalItems", "/items");
    return {
      ...omit(schema, ["additionalItems"]),
      prefixItems: schema.items,
      items: schema.additionalItems ?? {},
    };
  }
  if (![schema.type].flat().includes("array") || "items" in schema) return schema;
  note("each array states its items");
  return { ...schema, items: schema.unevaluatedItems ?? {} };
}

/** A name that `properties` may not hold keeps its exact spelling as a pattern that matches nothing else. */
function withNamesTaken(schema: JsonObject, allowed: RegExp, move: Move, note: Note): JsonObject {
  const properties = membersOf(schema.properties);
  const refused = Object.keys(properties).filter((name) => !allowed.test(name));
  if (refused.length === 0) return schema;

  const patterns = new Map(Object.entries(membersOf(schema.patternProperties)));
  for (const name of refused) {
    let pattern = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
    while (patterns.has(pattern)) pattern = `(?:${pattern})`;
    patterns.set(pattern, properties[name]);
    move(pointer("properties", name), pointer("patternProperties", pattern));
    note(`the parameter ${quote(name)} is under patternProperties`);
  }
  const hint = `Also takes, as given under patternProperties: ${refused.map((name) => JSON.stringify(name)).join(", ")}.`;
  return {
    ...schema,
    description: typeof schema.description === "string" ? `${schema.description}\n\n${hint}` : hint,
    properties: omit(properties, refused),
    patternProperties: Object.fromEntries(patterns),
  };
}
