import { isObject, type JsonObject, member, valueAt } from "../../text/json.js";

/** What a form needs to know of a JSON Schema. Judging a value is left to the server. */
export interface Shape {
  readonly control: "text" | "number" | "choice" | "group" | "json";
  readonly nullable: boolean;
  readonly description?: string;
  readonly fallback?: unknown;
  readonly choices: readonly unknown[];
  readonly fields: readonly { readonly name: string; readonly required: boolean; readonly shape: Shape }[];
}

const DEEPEST_GROUP = 3;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function referent(root: unknown, reference: string): unknown {
  return valueAt(
    root,
    reference
      .split("/")
      .slice(1)
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~")),
  );
}

/** Looks through local references and through "this or null". `seen` stops a schema that contains itself. */
function unwrap(
  given: unknown,
  root: unknown,
  seen: readonly string[],
): { schema: JsonObject; nullable: boolean; seen: readonly string[] } {
  const { $ref, anyOf, oneOf, ...own } = isObject(given) ? given : ({} as JsonObject);
  const options = listOf(anyOf ?? oneOf);
  const notNull = options.filter((option) => member(option, "type") !== "null");
  const nullable = notNull.length < options.length;
  const follows = typeof $ref === "string" && $ref.startsWith("#") && !seen.includes($ref);
  if (!follows && notNull.length !== 1) {
    const constants = notNull.map((option) => member(option, "const"));
    const allConstant = constants.length > 0 && !constants.includes(undefined);
    return { schema: allConstant ? { enum: constants, ...own } : own, nullable, seen };
  }
  const inner = follows
    ? unwrap(referent(root, $ref), root, [...seen, $ref])
    : unwrap(notNull[0], root, seen);
  return { ...inner, schema: { ...inner.schema, ...own }, nullable: nullable || inner.nullable };
}

function controlFor(type: unknown): Shape["control"] {
  if (type === "string") return "text";
  return type === "number" || type === "integer" ? "number" : "json";
}

export function shapeOf(given: unknown, root = given, depth = 0, above: readonly string[] = []): Shape {
  const { schema, seen, ...unwrapped } = unwrap(given, root, above);
  const types = [schema.type ?? []].flat();
  const nullable = unwrapped.nullable || types.includes("null");
  const [type, ...others] = types.filter((name) => name !== "null");
  const description = typeof schema.description === "string" ? schema.description : undefined;
  const shape = { nullable, description, fallback: schema.default, choices: [], fields: [] };

  const isBoolean = type === "boolean" && others.length === 0;
  const choices = "const" in schema ? [schema.const] : listOf(schema.enum ?? (isBoolean && [true, false]));
  if (choices.length > 0)
    return { ...shape, control: "choice", choices: [...new Set([...choices, ...(nullable ? [null] : [])])] };

  if (isObject(schema.properties) && depth < DEEPEST_GROUP) {
    const fields = Object.entries(schema.properties).map(([name, property]) => ({
      name,
      required: listOf(schema.required).includes(name),
      shape: shapeOf(property, root, depth + 1, seen),
    }));
    return { ...shape, control: "group", fields };
  }
  return { ...shape, control: others.length > 0 ? "json" : controlFor(type) };
}

/** What a field holds when nothing is typed in it. */
export function blankOf(shape: Shape, required: boolean): unknown {
  if (!required) return undefined;
  if (shape.nullable) return null;
  if (shape.control !== "group") return undefined;
  const blanks = shape.fields.map((field) => [field.name, blankOf(field.shape, field.required)] as const);
  return Object.fromEntries(blanks.filter(([, blank]) => blank !== undefined));
}
