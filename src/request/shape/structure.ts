import { z } from "zod";
import { Name } from "../../../schemas/common.js";

/** A schema that holds others. `piped`: a transform stands before or after it. */
export type Container = { readonly schema: z.ZodType; readonly piped: boolean } & (
  | { readonly kind: "list"; readonly item: z.ZodType }
  | { readonly kind: "map"; readonly key: z.ZodType; readonly item: z.ZodType }
  | {
      readonly kind: "fields";
      readonly shape: Readonly<Record<string, z.ZodType>>;
      /** What an unknown key is checked against. Absent where it is refused or ignored. */
      readonly rest?: z.ZodType;
      readonly strict: boolean;
    }
);

/** What a schema is, once its wrappers and unions are seen through. */
interface Structure {
  readonly list?: Container;
  readonly object?: Container;
  readonly name?: boolean;
  readonly optional?: boolean;
  readonly nullable?: boolean;
}

const structures = new WeakMap<z.ZodType, Structure>();

export function structureOf(schema: z.ZodType): Structure {
  let structure = structures.get(schema);
  if (!structure) structures.set(schema, (structure = readStructure(schema, false)));
  return structure;
}

/** The container that `value` will be checked as, if the schema has one for it. */
export function containerOf(schema: z.ZodType, value: unknown): Container | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  return structureOf(schema)[Array.isArray(value) ? "list" : "object"];
}

export function memberSchema(container: Container, key: string | number): z.ZodType | undefined {
  if (container.kind !== "fields") return container.item;
  return Object.hasOwn(container.shape, key) ? container.shape[key] : container.rest;
}

/** The container's own rules, such as its refinements, for members that have been checked already. */
export function shellOf(container: Container): z.ZodType {
  const anything = z.unknown().optional();
  const members =
    container.kind === "fields"
      ? { shape: {}, catchall: anything }
      : { [container.kind === "list" ? "element" : "valueType"]: anything };
  return container.schema.clone({ ...container.schema.def, ...members });
}

function readStructure(schema: z.ZodType, piped: boolean): Structure {
  const read = (inner: z.core.$ZodType, through = piped) => readStructure(inner as z.ZodType, through);
  const def = (schema as unknown as z.core.$ZodTypes)._zod.def;
  const wrapped = piped || (def.checks?.length ?? 0) > 0;
  switch (def.type) {
    case "string":
      return { name: isName(schema) };
    case "optional":
    case "default":
    case "prefault":
      return { ...read(def.innerType, wrapped), optional: true };
    case "nullable":
      return { ...read(def.innerType, wrapped), nullable: true };
    case "readonly":
      return read(def.innerType, wrapped);
    case "lazy":
      return read(def.getter(), wrapped);
    case "pipe":
      return read(def.in._zod.def.type === "transform" ? def.out : def.in, true);
    case "union": {
      const options = def.options.map((option) => read(option, wrapped));
      const only = (kind: "list" | "object") => {
        const found = options.filter((option) => option[kind]);
        return found.length === 1 ? found[0]?.[kind] : undefined;
      };
      return { list: only("list"), object: only("object") };
    }
    case "array":
      return { list: { kind: "list", schema, piped, item: def.element as z.ZodType } };
    case "record": {
      const [key, item] = [def.keyType as unknown as z.ZodType, def.valueType as z.ZodType];
      return { object: { kind: "map", schema, piped, key, item } };
    }
    case "object": {
      const strict = def.catchall?._zod.def.type === "never";
      const rest = strict ? undefined : (def.catchall as z.ZodType | undefined);
      const shape = def.shape as Record<string, z.ZodType>;
      return { object: { kind: "fields", schema, piped, shape, rest, strict } };
    }
    default:
      return {};
  }
}

// `Name.describe(…)` and `Name.regex(…)` are copies that remember where they came from.
function isName(schema: z.core.$ZodType | undefined): boolean {
  return schema !== undefined && (schema === Name || isName(schema._zod.parent));
}
