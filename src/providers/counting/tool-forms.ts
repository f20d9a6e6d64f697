import { isObject, stringifyExact, type JsonObject } from "../../base/json.js";
import type { Framing } from "../../core/model.js";
import { listOf, objectOf, settled, textOf, type Tool } from "./prompt.js";
import { inlineReferences } from "./references.js";

type Form = Framing["toolForm"];

/** A tool as a family of models is shown it, near enough to have the same count. */
export function showTool({ name, description, schema }: Tool, form: Form): string {
  const parameters = settled(schema);
  switch (form) {
    case "json":
      return spacedJson({ description, name, parameters });
    case "typescript":
      return `${comment(description)}type ${name} = ${signature(inlineReferences(parameters))} => any;\n\n`;
    case "inlined-json":
      return name + spacedJson(declaration(description, parameters));
    case "compact-json":
      return name + stringifyExact(declaration(description, parameters));
    case "words":
      return [name, description, ...wordsOf(inlineReferences(parameters))].filter(Boolean).join(" ");
  }
}

export function showAnswerSchema({ name, description, schema }: Tool, form: Form): string {
  const value = settled(schema);
  if (form === "json") return spacedJson(value);
  if (form !== "typescript") return wordsOf(value).join(" ");
  const shown = without(value, ["additionalProperties", "required"]);
  return `${name}\n\n${comment(description)}${stringifyExact(shown)}`;
}

function declaration(description: string, schema: unknown): JsonObject {
  const parameters = without(inlineReferences(schema, { unroll: true }), ["additionalProperties", "$schema"]);
  return description ? { description, parameters } : { parameters };
}

/** JSON with a space after each comma and colon. */
function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(", ")}]`;
  if (!isObject(value)) return stringifyExact(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${JSON.stringify(key)}: ${spacedJson(member)}`,
  );
  return `{${members.join(", ")}}`;
}

/** A schema less some keywords. A keyword that holds a schema stays, as does a property of that name. */
function without(value: unknown, keywords: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => without(item, keywords));
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, member]) => isObject(member) || !keywords.includes(key));
  return Object.fromEntries(kept.map(([key, member]) => [key, without(member, keywords)]));
}

/** The names, types and descriptions in a schema, with none of its syntax. */
function wordsOf(schema: unknown): string[] {
  if (typeof schema === "string") return [schema];
  if (Array.isArray(schema)) return schema.flatMap(wordsOf);
  return Object.entries(objectOf(schema)).flatMap(([key, member]) => {
    if (key === "type") return wordsOf(member).map((type) => type.toLowerCase());
    if (key !== "properties") return wordsOf(member);
    return Object.entries(objectOf(member)).flatMap(([name, inner]) => [name, ...wordsOf(inner)]);
  });
}

function comment(text: string): string {
  return text.trim() === "" ? "" : `// ${text.trim()}\n`;
}

function signature(parameters: unknown): string {
  const schema = objectOf(parameters);
  const type = typeOf(schema);
  return type === "object" || type === "any" ? "()" : `(_: ${comment(textOf(schema.description))}${type})`;
}

function typeOf(schema: JsonObject): string {
  const choices = [schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf);
  const types = choices.map((choice) => typeOf(objectOf(choice)));
  if (types.length === 0 || schema.properties !== undefined) types.push(ownTypeOf(schema));
  return types.join(" | ");
}

function ownTypeOf(schema: JsonObject): string {
  const values = "const" in schema ? [schema.const] : listOf(schema.enum);
  if (values.length > 0) return values.map(stringifyExact).join(" | ");

  const required = new Set(listOf(schema.required));
  const fields = Object.entries(objectOf(schema.properties)).map(([name, inner]) =>
    field(required.has(name) ? name : `${name}?`, objectOf(inner)),
  );
  if (fields.length > 0) return `{\n${fields.join(",\n")} }`;
  if (schema.items !== undefined) return `${typeOf(objectOf(schema.items))}[]`;
  return listOf(schema.type).map(textOf).join(" | ") || "any";
}

const NOTED = ["default", "format", "pattern", "minimum", "maximum", "minItems", "maxItems", "examples"];

function field(name: string, schema: JsonObject): string {
  const notes = NOTED.filter((key) => key in schema).map((key) => `${key}: ${stringifyExact(schema[key])}`);
  const note = notes.length > 0 ? ` // ${notes.join(", ")}` : "";
  return `${comment(textOf(schema.description))}${name}: ${typeOf(schema)}${note}`;
}
