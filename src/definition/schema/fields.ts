import { isObject, type JsonObject } from "../../base/json.js";
import { listIn, objectIn } from "../values.js";
import { targetOf } from "./subschemas.js";

/** What a schema says of the fields at one place in a value. */
export class Fields {
  private readonly schemas = new Set<JsonObject>();
  private readonly below = new Map<string | undefined, Fields>();

  constructor(
    private readonly root: JsonObject,
    here: readonly unknown[] = [root],
  ) {
    for (const schema of here) if (isObject(schema)) this.schemas.add(schema);
    for (const schema of this.schemas) {
      const branches = [schema.allOf, schema.anyOf, schema.oneOf].flatMap(listIn);
      const conditional = [schema.then, schema.else, ...Object.values(objectIn(schema.dependentSchemas))];
      for (const other of [targetOf(schema, root), ...branches, ...conditional]) {
        if (isObject(other)) this.schemas.add(other);
      }
    }
  }

  get names(): string[] {
    return [...new Set([...this.schemas].flatMap(({ properties }) => Object.keys(objectIn(properties))))];
  }

  lists(name: string): boolean {
    return [...this.schemas].some(({ properties }) => Object.hasOwn(objectIn(properties), name));
  }

  /** Whether the schema lists its fields, and describes no others. */
  get isComplete(): boolean {
    const schemas = [...this.schemas];
    const describesOthers = (schema: JsonObject): boolean =>
      "patternProperties" in schema ||
      Object.keys(objectIn(schema.additionalProperties)).length > 0 ||
      ("$ref" in schema && targetOf(schema, this.root) === undefined);
    return schemas.some(({ properties }) => isObject(properties)) && !schemas.some(describesOthers);
  }

  get isList(): boolean {
    return [...this.schemas].some(({ type, items }) => items || [type].flat().includes("array"));
  }

  field(name: string): Fields {
    return this.step(name, ({ properties }) =>
      Object.hasOwn(objectIn(properties), name) ? [objectIn(properties)[name]] : [],
    );
  }

  item(): Fields {
    return this.step(undefined, ({ items, prefixItems }) => [items, prefixItems].flat());
  }

  private step(key: string | undefined, pick: (schema: JsonObject) => unknown[]): Fields {
    let fields = this.below.get(key);
    if (!fields) this.below.set(key, (fields = new Fields(this.root, [...this.schemas].flatMap(pick))));
    return fields;
  }
}

/** The keys that an entry of `private` leads through. A field whose own name has a dot is one key. */
export function keysOf(entry: string, scope: Fields): string[] {
  return scope.lists(entry) ? [entry] : entry.split(".");
}
