import { pointer } from "../../core/defect.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { objectIn } from "../values.js";

const HOLDS_SCHEMAS = `additionalItems additionalProperties allOf anyOf contains else if items not oneOf
  prefixItems propertyNames then unevaluatedItems unevaluatedProperties`.split(/\s+/);
const HOLDS_NAMED_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "dependencies"];
const HOLDS_DEFINITIONS = ["$defs", "definitions"];

export type Located = readonly [schema: JsonObject, path: string];

/** The schemas directly inside this one that apply to a value. Those under `$defs` do not. */
export function appliedIn([schema, path]: Located): Located[] {
  return [
    ...HOLDS_SCHEMAS.flatMap((keyword): Located[] => {
      const held = schema[keyword];
      return isObject(held) ? [[held, `${path}/${keyword}`]] : membersOf(held, `${path}/${keyword}`);
    }),
    ...HOLDS_NAMED_SCHEMAS.flatMap((keyword) => membersOf(schema[keyword], `${path}/${keyword}`)),
  ];
}

function membersOf(held: unknown, path: string): Located[] {
  if (typeof held !== "object" || held === null) return [];
  return Object.entries(held).flatMap(([key, member]): Located[] =>
    isObject(member) ? [[member, path + pointer(key)]] : [],
  );
}

/** Every subschema once, the root and any that only a reference leads to included. */
export function subschemasOf(root: JsonObject): Map<JsonObject, string> {
  const found = new Map<JsonObject, string>([[root, ""]]);
  for (const [schema, path] of found) {
    const defined = HOLDS_DEFINITIONS.flatMap((keyword) => membersOf(schema[keyword], `${path}/${keyword}`));
    const target = targetOf(schema, root);
    const referred: Located[] = isObject(target) ? [[target, String(schema.$ref).slice(1)]] : [];
    for (const [inner, innerPath] of [...appliedIn([schema, path]), ...defined, ...referred]) {
      if (!found.has(inner)) found.set(inner, innerPath);
    }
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
