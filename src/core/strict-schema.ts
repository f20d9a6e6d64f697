import { isObject, type JsonObject } from "../base/json.js";
import { type Issue, pointer } from "./defect.js";
import { listOf, membersOf, pointerOf, resolve, subschemasOf } from "./schema-walk.js";

export type StrictMode = "openai" | "claude";

const words = (list: string): string[] => list.split(" ");

const REFUSED_BY_ALL = words(
  "oneOf not if then else contains minContains maxContains uniqueItems prefixItems additionalItems " +
    "minProperties maxProperties patternProperties propertyNames dependencies dependentRequired " +
    "dependentSchemas unevaluatedItems unevaluatedProperties",
);
const REFUSED = {
  openai: words("allOf contentEncoding contentMediaType contentSchema $anchor $dynamicAnchor $dynamicRef"),
  claude: words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems"),
};
const FORMATS = words("date-time time date duration email hostname ipv4 ipv6 uuid");
const SAYS_WHAT_IT_IS = words("type anyOf allOf oneOf $ref enum const");
const MAX_REFERENCE_DEPTH = 200;

/** What strict mode would refuse in a tool's schema, with paths into it. With no `mode`, what every one would. */
export function strictIssues(root: JsonObject, mode?: StrictMode): Issue[] {
  const issues = subschemasOf(root).flatMap(([schema, at]) =>
    [...faultsIn(schema, at === "", mode)].map(([path, message]) => ({ path: at + path, message })),
  );
  if (mode === "claude" && refersToItself(root)) {
    issues.push({ path: "", message: "Claude's strict mode takes no schema that refers to itself." });
  }
  return issues;
}

function* faultsIn(schema: JsonObject, isRoot: boolean, mode?: StrictMode): Iterable<[string, string]> {
  const refused = [...REFUSED_BY_ALL, ...(mode ? REFUSED[mode] : []), ...(isRoot ? ["anyOf"] : [])];
  for (const keyword of refused.filter((each) => each in schema)) {
    yield [pointer(keyword), `Strict mode takes no ${keyword} here. Say it in the description.`];
  }
  if ("$ref" in schema && pointerOf(schema.$ref) === undefined) {
    yield ["/$ref", "Strict mode follows only pointers into the same schema."];
  }
  const formats = mode === "openai" ? FORMATS : [...FORMATS, "uri"];
  if (schema.type === "string" && typeof schema.format === "string" && !formats.includes(schema.format)) {
    yield ["/format", `Strict mode knows only the formats ${formats.join(", ")}.`];
  }
  if (mode === "claude" && Number(schema.minItems) > 1) yield ["/minItems", "Strict mode takes only 0 or 1."];
  if (!isRoot && !SAYS_WHAT_IT_IS.some((keyword) => keyword in schema))
    yield ["", "Strict mode needs a type."];

  const types = [schema.type].flat();
  if (types.includes("array") && !isObject(schema.items))
    yield ["/items", "Strict mode needs one schema here."];

  const names = Object.keys(membersOf(schema.properties));
  // A tool with no parameters is closed when it is written.
  const isOpen =
    isRoot && names.length === 0 ? schema.additionalProperties : schema.additionalProperties !== false;
  if (isOpen && (types.includes("object") || names.length > 0)) {
    yield ["/additionalProperties", "Strict mode needs additionalProperties: false on every object."];
  }
  if (mode !== "openai") return;
  for (const name of optionalIn(schema)) {
    const message = "OpenAI's strict mode needs every property in required. Allow null for an optional one.";
    yield [pointer("properties", name), message];
  }
}

export function optionalIn(schema: JsonObject): string[] {
  const required = new Set(listOf(schema.required));
  return Object.keys(membersOf(schema.properties)).filter((name) => !required.has(name));
}

function refersToItself(root: JsonObject): boolean {
  const states = new Map<unknown, "open" | "done">();
  const loops = (value: unknown, depth: number): boolean => {
    if (typeof value !== "object" || value === null || states.get(value) === "done") return false;
    if (states.has(value) || depth > MAX_REFERENCE_DEPTH) return true;
    states.set(value, "open");
    const target = pointerOf(membersOf(value).$ref);
    const inside = [...Object.values(value), target === undefined ? undefined : resolve(root, target)];
    const found = inside.some((each) => loops(each, depth + 1));
    states.set(value, "done");
    return found;
  };
  return loops(root, 0);
}
