import { type Defect, defectAt, pointer } from "../../core/defect.js";
import type { BodyRules } from "../../core/body-rules.js";
import { isObject, type JsonObject, stringifyExact } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import { wellFormed } from "../../core/well-formed.js";
import { omit, pick } from "../members.js";
import { quote } from "../quote.js";
import { flattenRoot, isCombined, NoPlainRoot, takesObjects } from "./schema-root.js";
import {
  changeSchemas,
  HOLDS_NAMED_SCHEMAS,
  HOLDS_SCHEMAS,
  listOf,
  membersOf,
  type Move,
} from "../../core/schema-walk.js";

type Note = (change: string) => void;
type Refuse = (fault: string, fix: string) => Defect;

export const PLAIN_PROPERTY = /^[\w.-]{1,64}$/;

/**
 * A tool's schema as providers take it. No parameter is lost, renamed or wrapped: the caller runs a call
 * straight from the provider's reply, so its arguments must have the shape that the caller declared.
 */
export function adaptSchema(
  tool: ToolSpec,
  path: string,
  rules: BodyRules,
): { schema: JsonObject; changes: string[] } {
  const changes = new Set<string>();
  const note: Note = (change) => changes.add(change);
  const refuse: Refuse = (fault, fix) =>
    defectAt(
      "format-unsupported",
      path,
      `The inputSchema of tool ${quote(tool.name)} cannot be sent to a provider: ${fault}. ${fix}`,
    );
  const given = wellFormed(tool.inputSchema);
  if (given !== tool.inputSchema) note("each lone surrogate is U+FFFD");

  let schema = changeSchemas(plainRoot(given, refuse, note), (each, move) => {
    const current = withItems(inCurrentDraft(withMapsMended(each, refuse, note), note), move, note);
    return rules.unicodePatterns ? current : withPlainPatterns(current, note);
  });
  if (changes.has(TUPLES) || changes.has(OLD_FLAGS)) schema = omit(schema, ["$schema"]);
  if (!rules.anyPropertyName)
    schema = changeSchemas(schema, (each, move) => withNamesTaken(each, move, note));
  return { schema, changes: [...changes] };
}

function plainRoot(root: JsonObject, refuse: Refuse, note: Note): JsonObject {
  try {
    if (!takesObjects(root)) throw new NoPlainRoot("it takes no object");
    if (isCombined(root)) {
      note("the root is one object with the parameters of all its branches");
      return flattenRoot(root);
    }
  } catch (error) {
    if (!(error instanceof NoPlainRoot)) throw error;
    throw refuse(error.message, 'Give it the type "object" and list its parameters under properties.');
  }
  if (root.type === "object" && "properties" in root) return root;
  note("the root states its type and properties");
  return { ...root, type: "object", properties: membersOf(root.properties) };
}

const NEVER_NULL = new Set([...HOLDS_SCHEMAS, "type", "required", "enum", "title", "description", "format"]);

/** A turn's own tools come as their language writes them: an empty map is `[]` in PHP, and null in Go. */
function withMapsMended(schema: JsonObject, refuse: Refuse, note: Note): JsonObject {
  let mended = schema;
  for (const [keyword, value] of Object.entries(schema)) {
    if (value === null && NEVER_NULL.has(keyword)) {
      note("keywords that are null are left out");
      mended = omit(mended, [keyword]);
    } else if (HOLDS_NAMED_SCHEMAS.has(keyword) && value !== undefined && !isObject(value)) {
      if (value !== null && !(Array.isArray(value) && value.length === 0)) {
        throw refuse(`its ${keyword} is no object`, "Give it a schema for each name.");
      }
      note("empty maps are written as objects");
      mended = { ...mended, [keyword]: {} };
    }
  }
  return mended;
}

const OLD_FLAGS = "the flags of drafts 3 and 4 are written as in 2020-12";
const EXCLUSIVE = [
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
] as const;

function inCurrentDraft(given: JsonObject, note: Note): JsonObject {
  let schema = typeof given.required === "boolean" ? omit(given, ["required"]) : given;
  const flagged = Object.entries(membersOf(given.properties)).filter(
    ([, each]) => membersOf(each).required === true,
  );
  if (flagged.length > 0) {
    schema = {
      ...schema,
      required: [...new Set([...listOf(given.required), ...flagged.map(([name]) => name)])],
    };
  }
  for (const [flag, bound] of EXCLUSIVE) {
    if (typeof given[flag] !== "boolean") continue;
    schema =
      given[flag] && bound in given
        ? { ...omit(schema, [bound]), [flag]: given[bound] }
        : omit(schema, [flag]);
  }
  if (schema !== given) note(OLD_FLAGS);
  return schema;
}

const namesUnicodeClass = (pattern: unknown): boolean =>
  typeof pattern === "string" && /\\p\{/i.test(pattern.replaceAll("\\\\", ""));

/** A rule that the provider cannot compile goes into the description, where the model still reads it. */
function withPlainPatterns(given: JsonObject, note: Note): JsonObject {
  let schema = given;
  if (namesUnicodeClass(given.pattern)) {
    schema = described(
      omit(schema, ["pattern"]),
      `It must match the regular expression ${String(given.pattern)}`,
    );
  }
  if (Object.keys(membersOf(given.patternProperties)).some(namesUnicodeClass)) {
    const keywords = ["patternProperties", "additionalProperties"];
    schema = described(
      omit(schema, keywords),
      `It must also match this schema: ${stringifyExact(pick(given, keywords))}`,
    );
  }
  if (schema !== given) note("each pattern with \\p{…} is in a description");
  return schema;
}

function described(schema: JsonObject, rule: string): JsonObject {
  return {
    ...schema,
    description: typeof schema.description === "string" ? `${schema.description}\n\n${rule}` : rule,
  };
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
function withNamesTaken(schema: JsonObject, move: Move, note: Note): JsonObject {
  const properties = membersOf(schema.properties);
  const refused = Object.keys(properties).filter((name) => !PLAIN_PROPERTY.test(name));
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
    ...described(schema, hint),
    properties: omit(properties, refused),
    patternProperties: Object.fromEntries(patterns),
  };
}
