import type * as Data from "../../../schemas/definition.js";
import type { JsonObject } from "../../base/json.js";

/** By its shape: zod's own type names its minor version, and the user's copy may be another than ours. */
interface Zod {
  readonly _zod: { readonly input: unknown; readonly output: unknown };
}

/** A zod 4 schema or a JSON Schema. */
export type Schema = Zod | JsonObject;

export type InputOf<S> = S extends Zod ? S["_zod"]["input"] : JsonObject;
type OutputOf<S, Otherwise> = S extends Zod ? S["_zod"]["output"] : Otherwise;

type Scalar = string | number | boolean | bigint | Date | readonly unknown[];

/** The fields of `T`, and dotted paths to those below them. */
type FieldPath<T, Depth extends unknown[] = []> = Depth["length"] extends 5
  ? never
  : T extends Scalar | null | undefined
    ? never
    : { [K in keyof T & string]-?: K | `${K}.${FieldPath<T[K], [...Depth, K]>}` }[keyof T & string];

export type PrivatePath<S> = S extends Zod ? FieldPath<S["_zod"]["output"]> : string;

type Below<Path, Key> = Path extends `${Key & string}.${infer Rest}` ? Rest : never;

type Masked<T, Path> = [Path] extends [never]
  ? T
  : T extends Scalar | null | undefined
    ? T
    : { [K in keyof T as K extends Path ? never : K]: Masked<T[K], Below<Path, K>> } & {
        [K in keyof T & Path]: boolean;
      };

/** The scope as functions see it: checked, with its defaults, and each private field a boolean. */
export type ScopeOf<S, Private> = Readonly<Masked<OutputOf<S, JsonObject>, Private>>;

/** Blank text, or none, leaves the section out. */
type Text = string | false | null | undefined;

type Liquid<Variables, Result = Text> = string | ((variables: Variables) => Result);

type Replace<Base, Changes> = Readonly<Omit<Base, keyof Changes>> & Changes;

/** So that lists declared `as const` are taken too. */
type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;

export interface AmbientConfig<S = JsonObject, Private = never> {
  readonly scope?: S;
  readonly private?: readonly Private[];
  readonly sections?:
    | readonly Replace<Data.AmbientSectionDefinition, { text: Liquid<{ scope: ScopeOf<S, Private> }> }>[]
    | ((ambient: {
        scope: ScopeOf<S, Private>;
      }) => readonly (Data.AmbientSectionDefinition | false | null | undefined)[]);
}

interface StateConfig<S, Scope> extends Omit<Data.StateDefinition, "schema" | "render"> {
  readonly schema?: S;
  readonly render: Liquid<{ value: OutputOf<S, unknown>; scope: Scope }>;
}

interface ToolConfig<Scope> extends Frozen<
  Omit<Data.ToolDefinition, "inputSchema" | "outputSchema" | "when" | "view">
> {
  readonly inputSchema?: Schema;
  readonly outputSchema?: Schema;
  readonly when?: Liquid<{ scope: Scope }, unknown>;
  /** Annotate `value` with the type of the tool's result. Nothing checks it. */
  readonly view?: Liquid<{ value: never }>;
}

/** A definition in TypeScript: the JSON form, in which schemas may be zod and templates functions. */
export interface AppConfig<S = JsonObject, Private = never, States = JsonObject> extends Frozen<
  Omit<Data.Definition, "ambient" | "state" | "tools">
> {
  readonly ambient?: AmbientConfig<S, Private>;
  readonly state?: {
    readonly [Name in keyof States]: StateConfig<States[Name], NoInfer<ScopeOf<S, Private>>>;
  };
  readonly tools?: Readonly<Record<string, ToolConfig<NoInfer<ScopeOf<S, Private>>>>>;
}

/** Types an ambient's functions from its schema. It is checked when it is registered. */
export function defineAmbient<S extends Schema = JsonObject, Private extends PrivatePath<S> = never>(
  ambient: AmbientConfig<S, Private>,
): AmbientConfig<S, Private> {
  return ambient;
}

/** The same for a whole definition, such as the default export of `mullion.config.ts`. */
export function defineApp<
  S extends Schema = JsonObject,
  Private extends PrivatePath<S> = never,
  States = JsonObject,
>(definition: AppConfig<S, Private, States>): AppConfig<S, Private, States> {
  return definition;
}
