import { isObject, type JsonObject, RawJson } from "../../base/json.js";
import type { Issue } from "../../core/defect.js";
import { listOf, membersOf, pointerOf, resolve, subschemasOf } from "../../core/schema-walk.js";

const TYPES: readonly unknown[] = ["object", "array", "string", "number", "integer", "boolean", "null"];

const isText = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): boolean => typeof value === "number" || value instanceof RawJson;
const isSchema = (value: unknown): boolean => isObject(value) || typeof value === "boolean";
const isFilled = (value: unknown): boolean => listOf(value).length > 0;

type Expectation = readonly [keywords: string, what: string, holds: (value: unknown) => boolean];

const EXPECTATIONS: readonly Expectation[] = [
  ["type", `one of ${TYPES.join(", ")}`, (type) => [type].flat().every((each) => TYPES.includes(each))],
  ["required", "a list of names", (names) => Array.isArray(names) && names.every(isText)],
  [
    "properties $defs definitions",
    "a schema for each name",
    (map) => Object.values(membersOf(map)).every(isSchema),
  ],
  ["items additionalProperties not", "a schema", isSchema],
  ["anyOf oneOf allOf", "a list of schemas", (list) => isFilled(list) && listOf(list).every(isSchema)],
  ["enum", "a list of values", isFilled],
  ["title description format pattern", "a string", isText],
  ["minimum maximum exclusiveMinimum exclusiveMaximum multipleOf", "a number", isNumber],
  ["minLength maxLength minItems maxItems minProperties maxProperties", "a number", isNumber],
];

const EXPECTED = new Map(
  EXPECTATIONS.flatMap(([keywords, what, holds]) => keywords.split(" ").map((key) => [key, { what, holds }])),
);

/** The first thing in an adapted schema that a provider may refuse or a model misread. */
export function doubtAbout(root: JsonObject): Issue | undefined {
  for (const [schema, at] of subschemasOf(root)) {
    for (const [keyword, value] of Object.entries(schema)) {
      const expected = EXPECTED.get(keyword);
      if (expected && value !== undefined && !expected.holds(value))
        return { path: `${at}/${keyword}`, message: `should be ${expected.what}` };
    }
    const target = pointerOf(schema.$ref);
    if (target !== undefined && resolve(root, target) === undefined)
      return { path: `${at}/$ref`, message: "leads nowhere" };
  }
  const isUnlisted = (name: unknown) => !Object.hasOwn(membersOf(root.properties), String(name));
  const unlisted = "patternProperties" in root ? -1 : listOf(root.required).findIndex(isUnlisted);
  return unlisted < 0 ? undefined : { path: `/required/${unlisted}`, message: "names no property" };
}
