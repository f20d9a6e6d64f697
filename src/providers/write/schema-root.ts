import { isObject, type JsonObject, stringifyExact } from "../../base/json.js";
import { omit, pick, present, unlessEmpty } from "../members.js";
import { changeSchemas, listOf, membersOf, pointerOf, resolve } from "../../core/schema-walk.js";

const COMBINATORS = ["allOf", "anyOf", "oneOf"];
const REFUSED_AT_ROOT = ["$ref", ...COMBINATORS, "not", "enum", "const"];
const ANNOTATIONS = ["$schema", "$id", "$defs", "definitions", "title", "description"];
const MAX_DEPTH = 200;

/** The parameters that a schema names, with all that it combines. */
interface Parameters {
  readonly properties: ReadonlyMap<string, unknown>;
  readonly required: readonly unknown[];
}

/** Raised where the root cannot be written as one object. The message says why. */
export class NoPlainRoot extends Error {}

export const isCombined = (root: JsonObject): boolean => REFUSED_AT_ROOT.some((keyword) => keyword in root);

/**
 * A root that lists every parameter of every branch, and so takes all that the original took. The rule that
 * it can no longer enforce goes into its description, where the model still reads it.
 */
export function flattenRoot(given: JsonObject): JsonObject {
  const root = withRootInlined(withBranchesKept(given));
  if (!isCombined(root) && takesObjects(root))
    return { ...root, type: "object", properties: membersOf(root.properties) };
  const parameters = collector(root)(root);
  if (!parameters) throw new NoPlainRoot("it takes no object");

  const rule = `The arguments must also match this schema: ${stringifyExact(pick(root, REFUSED_AT_ROOT))}`;
  const description = [root.description, rule].filter((text) => typeof text === "string").join("\n\n");
  const properties = Object.fromEntries(parameters.properties);
  const flat = present({
    type: "object",
    description,
    properties,
    required: unlessEmpty(parameters.required),
  });
  return { ...omit(root, REFUSED_AT_ROOT), ...flat };
}

/** A root that only names one of its definitions, as generators write a recursive type, is that definition. */
function withRootInlined(root: JsonObject): JsonObject {
  const named = "$ref" in root ? follow(root, root.$ref) : undefined;
  const rest = omit(root, ["$ref"]);
  if (!isObject(named) || Object.keys(omit(rest, ANNOTATIONS)).length > 0) return root;
  return { ...omit(named, ["$id", "$anchor"]), ...rest };
}

/** Where references lead into the keywords that leave the root, they are led to a copy under `$defs`. */
function withBranchesKept(root: JsonObject): JsonObject {
  const defs = membersOf(root.$defs);
  let name = "root";
  while (Object.hasOwn(defs, name)) name += "_";
  let needed = false;
  const changed = changeSchemas(root, (schema) => {
    if (!REFUSED_AT_ROOT.includes(pointerOf(schema.$ref)?.split("/")[1] ?? "")) return schema;
    needed = true;
    return { ...schema, $ref: `#/$defs/${name}${String(schema.$ref).slice(1)}` };
  });
  return needed
    ? { ...changed, $defs: { ...membersOf(changed.$defs), [name]: pick(changed, REFUSED_AT_ROOT) } }
    : root;
}

/** Gives nothing for a schema that takes no object. Each schema is visited once, however often it is named. */
function collector(root: JsonObject): (schema: unknown) => Parameters | undefined {
  const none: Parameters = { properties: new Map(), required: [] };
  const seen = new Map<unknown, Parameters | undefined>();
  const merge = merger();
  const anyOf = (branches: readonly (Parameters | undefined)[]) => {
    const possible = branches.filter((branch) => branch !== undefined);
    return possible.length > 0 ? merge(possible, "anyOf") : undefined;
  };

  const collect = (schema: unknown, depth = 0): Parameters | undefined => {
    if (!isObject(schema)) return schema === false ? undefined : none;
    if (seen.has(schema)) return seen.get(schema);
    if (!takesObjects(schema)) return undefined;
    if (depth > MAX_DEPTH) throw new NoPlainRoot("its references nest too deeply");
    seen.set(schema, none);

    const branches = (keyword: string) => listOf(schema[keyword]).map((branch) => collect(branch, depth + 1));
    const parts = [
      {
        properties: new Map(Object.entries(membersOf(schema.properties))),
        required: listOf(schema.required),
      },
      ...("$ref" in schema ? [collect(follow(root, schema.$ref), depth + 1)] : []),
      ...branches("allOf"),
      ...["anyOf", "oneOf"].filter((keyword) => keyword in schema).map((keyword) => anyOf(branches(keyword))),
    ];
    seen.set(schema, parts.every((part) => part !== undefined) ? merge(parts, "allOf") : undefined);
    return seen.get(schema);
  };
  return collect;
}

export function takesObjects({ type }: JsonObject): boolean {
  return type === undefined || [type].flat().includes("object");
}

function follow(root: JsonObject, reference: unknown): unknown {
  const target = pointerOf(reference);
  const schema = target === undefined ? undefined : resolve(root, target);
  if (schema === undefined) throw new NoPlainRoot("its root has a $ref that is no pointer into the schema");
  return schema;
}

function shared(lists: readonly (readonly unknown[])[]): unknown[] {
  const [first = [], ...others] = lists.map((list) => new Set(list));
  return [...first].filter((name) => others.every((other) => other.has(name)));
}

/** References that double at each level would otherwise make the work grow without bound. */
const MAX_MERGED_LENGTH = 8_000_000;

/** Merges the parameters of schemas that all hold, or of which one does. */
function merger(): (parts: readonly Parameters[], keyword: "allOf" | "anyOf") => Parameters {
  let room = MAX_MERGED_LENGTH;
  const spend = (length: number): void => {
    room -= length;
    if (room < 0) throw new NoPlainRoot("its branches are too large to merge");
  };
  const textOf = (value: unknown): string => {
    const text = stringifyExact(value);
    spend(text.length);
    return text;
  };
  return (parts, keyword) => {
    const variants = new Map<string, Map<string, unknown>>();
    for (const { properties, required } of parts) {
      spend(required.length);
      for (const [name, schema] of properties) {
        variants.set(
          name,
          (variants.get(name) ?? new Map<string, unknown>()).set(textOf([name, schema]), schema),
        );
      }
    }
    const combine = (schemas: unknown[]) => (schemas.length === 1 ? schemas[0] : { [keyword]: schemas });
    const required = parts.map((part) => part.required);
    return {
      properties: new Map([...variants].map(([name, schemas]) => [name, combine([...schemas.values()])])),
      required: keyword === "allOf" ? [...new Set(required.flat())] : shared(required),
    };
  };
}
