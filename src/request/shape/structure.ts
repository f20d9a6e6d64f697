import { z } from "zod";
import { Name } from "../../../schemas/common.js";

export type Container = z.ZodArray | z.ZodRecord | z.ZodObject;

/** What a schema is, once its wrappers are seen through. */
interface Structure {
  readonly container?: Container;
  /** A transform or a check stands around the container. */
  readonly piped?: boolean;
  readonly name?: boolean;
  readonly optional?: boolean;
  readonly nullable?: boolean;
}

const structures = new WeakMap<z.core.$ZodType, Structure>();

export function structureOf(schema: z.core.$ZodType): Structure {
  let structure = structures.get(schema);
  if (!structure) structures.set(schema, (structure = readStructure(schema)));
  return structure;
}

const compiledSchemas = new WeakMap<z.core.$ZodType, z.core.$ZodType>();

/** The same schema, with a parser of its own for values that are valid. */
export function compiled(schema: z.core.$ZodType): z.core.$ZodType {
  let made = compiledSchemas.get(schema);
  if (!made) compiledSchemas.set(schema, (made = z.compile(schema)));
  return made;
}

function readStructure(schema: z.core.$ZodType): Structure {
  if (schema instanceof z.ZodArray || schema instanceof z.ZodRecord || schema instanceof z.ZodObject)
    return { container: schema };
  if (schema instanceof z.ZodPipe)
    return { ...structureOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in), piped: true };
  const piped = schema._zod.def.checks?.length ? { piped: true } : {};
  if (schema instanceof z.ZodNullable) return { ...structureOf(schema.unwrap()), ...piped, nullable: true };
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return { ...structureOf(schema.unwrap()), ...piped, optional: true };
  // `Name.describe(…)` and `Name.regex(…)` are copies that remember where they came from.
  return { name: schema === Name || (schema._zod.parent && structureOf(schema._zod.parent).name) };
}

/** The container that `value` will be checked as, if the schema has one of its kind. */
export function containerOf(schema: z.core.$ZodType, value: unknown): Container | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const { container } = structureOf(schema);
  return (container?.type === "array") === Array.isArray(value) ? container : undefined;
}

/** Absent for a key that the container refuses or ignores. */
export function memberSchema({ def }: Container, key: string | number): z.core.$ZodType | undefined {
  if (def.type !== "object") return def.type === "array" ? def.element : def.valueType;
  if (Object.hasOwn(def.shape, key)) return def.shape[key];
  return def.catchall instanceof z.ZodNever ? undefined : def.catchall;
}

/** The container's own rules, such as its refinements, for members that have been checked already. */
export function shellOf(container: z.ZodType): z.ZodType {
  const anything = z.unknown().optional();
  const members = { shape: {}, catchall: anything, element: anything, valueType: anything };
  return container.clone({ ...container.def, ...members });
}
