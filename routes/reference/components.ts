import { z } from "zod";

/** A Schema Object of OpenAPI 3.0, as far as it is read here. */
export interface Schema {
  $ref?: string;
  type?: string;
  format?: string;
  description?: string;
  nullable?: boolean;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  allOf?: Schema[];
  minimum?: number;
  maximum?: number;
  default?: unknown;
}

const REF = "#/components/schemas/";

export function nameIn(ref: string): string {
  return ref.slice(ref.lastIndexOf("/") + 1);
}

/** Turns zod schemas into OpenAPI's, and gathers those with an id as components: each once, none unused. */
export class Components {
  readonly #schemas = new Map<string, Schema>();
  readonly #answered = new Set<string>();

  ofRequest(schema: z.ZodType): Schema {
    return this.#convert(schema).schema;
  }

  ofAnswer(schema: z.ZodType): Schema {
    const converted = this.#convert(schema);
    for (const name of converted.names) this.#answered.add(name);
    return converted.schema;
  }

  all(): Record<string, Schema> {
    const names = [...this.#schemas.keys()].sort();
    return Object.fromEntries(
      names.map((name) => [name, forGenerators(this.#schemas.get(name) as Schema, this.#answered.has(name))]),
    );
  }

  #convert(schema: z.ZodType): { schema: Schema; names: string[] } {
    // Only a schema that stands inside another is made a reference.
    const { properties, definitions = {} } = z.toJSONSchema(z.object({ schema }), {
      target: "openapi-3.0",
      io: "input",
    }) as unknown as { properties: { schema: Schema }; definitions?: Record<string, Schema> };
    for (const [name, component] of Object.entries(definitions)) this.#schemas.set(name, component);
    return { schema: forGenerators(properties.schema, true), names: Object.keys(definitions) };
  }
}

/** Leaves out what makes a generated client wrong. `open`: it occurs in answers, which may gain fields. */
function forGenerators(source: Schema, open: boolean): Schema {
  // Older generators make a new type of a reference that is wrapped only to carry a description.
  const [wrapped, ...others] = source.allOf ?? [];
  if (wrapped && others.length === 0 && !source.nullable) return forGenerators(wrapped, open);
  if (source.$ref) return { $ref: REF + nameIn(source.$ref) };

  const schema = { ...source };
  const inner = (member: Schema) => forGenerators(member, open);
  // A client would send a default as if its user had chosen it, over the agent's own setting.
  delete schema.default;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (open && schema.additionalProperties === false) delete schema.additionalProperties;
  if (typeof schema.additionalProperties === "object") {
    schema.additionalProperties = inner(schema.additionalProperties);
  }
  if (schema.items) schema.items = inner(schema.items);
  if (schema.allOf) schema.allOf = schema.allOf.map(inner);
  if (schema.properties) {
    schema.properties = Object.fromEntries(Object.entries(schema.properties).map(([k, v]) => [k, inner(v)]));
  }
  return schema;
}
