import { pointer } from "../../core/defect.js";
import { isObject, type JsonObject } from "../../base/json.js";
import { objectIn } from "../values.js";

const HOLDS_SCHEMAS = `additionalItems additionalProperties allOf anyOf contains else if items not oneOf
  prefixItems propertyNames then unevaluatedItems unevaluatedProperties`.split(/\s+/);
const HOLDS_NAMED_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "dependencies"];
const HOLDS_DEFINITIONS = ["$defs", "definitions"];

export type Located = readonly [schema: JsonObject, path: string];

/** The schemas directly inside this one that apply to a value. Those under `$defs` do not. */
export function appliedIn(located: Located): Located[] {
  const [schema, path] = located;
  const applied: Located[] = [];
  for (const keyword of HOLDS_SCHEMAS) {
    const held = schema[keyword];
    if (isObject(held)) applied.push([held, `${path}/${keyword}`]);
    else addMembers(applied, located, keyword);
  }
  for (const keyword of HOLDS_NAMED_SCHEMAS) addMembers(applied, located, keyword);
  return applied;
}

function addMembers(found: Located[], [schema, path]: Located, keyword: string): void {
  const held = schema[keyword];
  if (typeof held !== "object" || held === null) return;
  for (const [key, member] of Object.entries(held))
    if (isObject(member)) found.push([member, `${path}/${keyword}${pointer(key)}`]);
}

/** Every subschema once, the root and any that only a reference leads to included. */
export function subschemasOf(root: JsonObject): Map<JsonObject, string> {
  const found = new Map<JsonObject, string>([[root, ""]]);
  for (const located of found) {
    const [schema] = located;
    const inside = appliedIn(located);
    for (const keyword of HOLDS_DEFINITIONS) addMembers(inside, located, keyword);
    const target = targetOf(schema, root);
    if (isObject(target)) inside.push([target, String(schema.$ref).slice(1)]);
    for (const [inner, path] of inside) if (!found.has(inner)) found.set(inner, path);
  }
  return found;
}

export function isPointerRef(ref: unknown): ref is string {
  return typeof ref === "string" && /^#(\/|$)/.test(ref);
}

/** What a schema's `$ref` leads to, where that is a JSON Pointer from the root. */
export function targetOf({ $ref }: JsonObject, root: JsonObject): unknown {
  if (!isPointerRef($ref)) return undefined;
  let target: unknown = root;
  for (const segment of $ref.split("/").slice(1)) {
    const holder = Array.isArray(target) ? (target as unknown as JsonObject) : objectIn(target);
    const key = decoded(segment).replaceAll("~1", "/").replaceAll("~0", "~");
    target = Object.hasOwn(holder, key) ? holder[key] : undefined;
  }
  return target;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export interface Extent {
  /** Subschemas, each counted once for each way of reaching it. */
  readonly nodes: number;
  /** False where a reference leads back, or somewhere that was not followed. */
  readonly finite: boolean;
}

export function extentOf(root: JsonObject): Extent {
  const sizes = new Map<JsonObject, number>();
  const open = new Set<JsonObject>();
  let finite = true;
  const sizeOf = (schema: JsonObject): number => {
    const known = sizes.get(schema);
    if (known !== undefined) return known;
    const target = targetOf(schema, root);
    const unfollowed = "$dynamicRef" in schema || "$recursiveRef" in schema || ("$ref" in schema && !target);
    if (open.has(schema) || unfollowed) finite = false;
    if (open.has(schema)) return 1;
    open.add(schema);
    let size = 1 + (isObject(target) ? sizeOf(target) : 0);
    for (const [inner] of appliedIn([schema, ""])) size += sizeOf(inner);
    open.delete(schema);
    sizes.set(schema, size);
    return size;
  };
  return { nodes: sizeOf(root), finite };
}
