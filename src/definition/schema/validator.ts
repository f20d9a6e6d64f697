import { _, Ajv, type KeywordDefinition, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { canonicalJson, type JsonObject } from "../../base/json.js";
import { objectIn } from "../values.js";
import type { Patterns } from "./patterns.js";
import { subschemasOf } from "./subschemas.js";

const DIALECTS = [
  { named: /\/draft\/2020-12\/|json-schema\.org\/schema#?$/, Validator: Ajv2020 },
  { named: /\/draft\/2019-09\//, Validator: Ajv2019 },
  { named: /\/draft-0[67]\//, Validator: Ajv },
];

type Dialect = (typeof DIALECTS)[number]["Validator"];

export function dialectOf({ $schema = "/draft/2020-12/" }: JsonObject): Dialect | undefined {
  return DIALECTS.find(({ named }) => typeof $schema === "string" && named.test($schema))?.Validator;
}

const OPTIONS: Options = { strict: false, allErrors: true, ownProperties: true, logger: false };

// Ajv compares values pair by pair, which takes seconds on a long list, and calls their `valueOf` keys.
const REPLACED: KeywordDefinition[] = [
  {
    keyword: "uniqueItems",
    type: "array",
    errors: false,
    error: { message: "must not repeat an item" },
    validate: (unique: boolean, items: unknown[]) =>
      !unique || new Set(items.map(canonicalJson)).size === items.length,
  },
  {
    keyword: "multipleOf",
    type: "number",
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${String(schema)}` },
    validate: isMultiple,
  },
  comparing("enum", (allowed) => allowed as unknown[]),
  comparing("const", (allowed) => [allowed]),
];

// In binary, 19.99 divided by 0.01 is not quite whole.
function isMultiple(step: number, value: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const times = value / step;
  return Math.abs(times - Math.round(times)) <= Math.abs(times) * 2 * Number.EPSILON;
}

function comparing(keyword: string, listOf: (allowed: unknown) => unknown[]): KeywordDefinition {
  return {
    keyword,
    errors: false,
    error: { message: "must be allowed", params: ({ schemaCode }) => _`{allowed: ${schemaCode}}` },
    compile: (allowed: unknown) => {
      const texts = new Set(listOf(allowed).map(canonicalJson));
      return (value: unknown) => texts.has(canonicalJson(value));
    },
  };
}

function newAjv(Validator: Dialect, options: Options): Ajv {
  const ajv = new Validator({ ...OPTIONS, ...options });
  ajv.removeKeyword("id");
  for (const definition of REPLACED) ajv.removeKeyword(definition.keyword as string).addKeyword(definition);
  return ajv;
}

const metaValidators = new Map<Dialect, ValidateFunction>();

/** Checks schemas against the rules of their dialect. It is shared, so get it outside any watchdog. */
export function metaValidator(dialect: Dialect): ValidateFunction {
  let validate = metaValidators.get(dialect);
  if (!validate) {
    const ajv = newAjv(dialect, { validateFormats: false, validateSchema: false });
    validate = ajv.getSchema(ajv.defaultMeta() as string) as ValidateFunction;
    metaValidators.set(dialect, validate);
  }
  return validate;
}

/** Compiles a schema, which it changes. Each has an Ajv of its own, as one instance takes an `$id` once. */
export function compileValidator(schema: JsonObject, patterns: Patterns): ValidateFunction {
  const subschemas = [...subschemasOf(schema).keys()];
  const ajv = newAjv(dialectOf(schema) ?? Ajv2020, {
    useDefaults: true,
    validateSchema: false,
    inlineRefs: false,
    meta: subschemas.some(({ $ref }) => typeof $ref === "string" && $ref.includes("json-schema.org")),

    loopRequired: 8,
    code: { regExp: patterns.engine, optimize: false },
  });
  formats.default(ajv, { keywords: false });
  for (const subschema of subschemas) adapt(subschema);
  return ajv.compile(schema);
}

/** Takes out what Ajv alone gives a meaning to, and rewords what it would skip. */
function adapt(schema: Record<string, unknown>): void {
  // With `$async`, Ajv answers with a promise, which would pass for "valid".
  delete schema.$async;
  if (schema.type === undefined || schema.nullable !== true) delete schema.nullable;
  const properties = objectIn(schema.properties);
  if (Object.hasOwn(properties, "__proto__")) {
    schema.patternProperties = {
      ...objectIn(schema.patternProperties),
      "^__proto__$": properties["__proto__"],
    };
  }
}
