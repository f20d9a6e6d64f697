import { pointer } from "./defect.js";
import { isObject, type JsonObject } from "../base/json.js";

/** Keywords that hold a schema, or a list of them. All else (`enum`, `default`, `const`) is data. */
export const HOLDS_SCHEMAS = new Set([
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "anyOf",
  "oneOf",
  "allOf",
  "not",
  "if",
  "then",
  "else",
]);

export const HOLDS_NAMED_SCHEMAS = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
]);

/** Says that what stood at one pointer, relative to the schema being changed, now stands at another. */
export type Move = (from: string, to: string) => void;

export type Change = (schema: JsonObject, move: Move) => JsonObject;

export const membersOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** A schema and each one inside it, with its JSON Pointer. */
export function subschemasOf(root: JsonObject): [schema: JsonObject, at: string][] {
  const found: [JsonObject, string][] = [];
  walk(root, "", (schema, at) => (found.push([schema, at]), schema));
  return found;
}

/** Applies `change` to a schema and to each subschema, and keeps references to whatever moves. */
export function changeSchemas(root: JsonObject, change: Change): JsonObject {
  const moves: [string, string][] = [];
  const changed = walk(root, "", (schema, at) =>
    change(schema, (from, to) => moves.push([at + from, at + to])),
  );
  if (moves.length === 0) return changed;

  // A schema is changed before those inside it, so a later move starts from where an earlier one ended.
  const movedTo = new Map(moves);
  return walk(changed, "", (schema) => {
    const target = pointerOf(schema.$ref);
    if (target === undefined) return schema;
    let moved = "";
    for (const segment of target.split("/").slice(1))
      moved = movedTo.get(`${moved}/${segment}`) ?? `${moved}/${segment}`;
    return moved === target ? schema : { ...schema, $ref: `#${encodeURI(moved).replaceAll("#", "%23")}` };
  });
}

function walk(
  given: JsonObject,
  at: string,
  visit: (schema: JsonObject, at: string) => JsonObject,
): JsonObject {
  const inside = (value: unknown, path: string): unknown => {
    if (Array.isArray(value)) return value.map((entry, index) => inside(entry, `${path}/${index}`));
    return isObject(value) ? walk(value, path, visit) : value;
  };
  return mapMembers(visit(given, at), (value, keyword) => {
    if (HOLDS_SCHEMAS.has(keyword)) return inside(value, `${at}/${keyword}`);
    if (!HOLDS_NAMED_SCHEMAS.has(keyword) || !isObject(value)) return value;
    return mapMembers(value, (schema, name) => inside(schema, at + pointer(keyword, name)));
  });
}

function mapMembers(object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** The JSON Pointer of a reference into the same schema. */
export function pointerOf(reference: unknown): string | undefined {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  try {
    return decodeURIComponent(reference.slice(1));
  } catch {
    return undefined;
  }
}

export function resolve(root: JsonObject, target: string): unknown {
  let value: unknown = root;
  for (const segment of target.split("/").slice(1)) {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}
