import { findAll } from "./media.js";

export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const hasText = (text) => typeof text === "string" && text.trim() !== "";
export const matches = (pattern, text) => typeof text === "string" && pattern.test(text);
export const isBase64 = (data) => hasText(data) && Buffer.from(data, "base64").toString("base64") === data;
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const isUnique = (list) => new Set(list).size === list.length;
export const isOptionalCap = (tokens) => tokens === undefined || isCap(tokens);
export const isCap = (tokens, least = 1) => Number.isInteger(tokens) && tokens >= least;

export const PLAIN_NAME = /^[A-Za-z0-9_-]{1,64}$/;
export const CLAUDE_PROPERTY = /^[A-Za-z0-9_.-]{1,64}$/;

export function onlyKeys(object, keys, what, need) {
  for (const key of Object.keys(object)) need(keys.includes(key), `${what} has the unknown key ${key}`);
}

export function checkJson(value, need, depth = 0) {
  if (typeof value === "string") return need(value.isWellFormed(), "a string holds a lone surrogate");
  if (typeof value === "number") return need(Number.isFinite(value), "a number is out of range");
  if (typeof value !== "object" || value === null) return;
  if (depth > 128) return need(false, "the body nests too deeply");
  for (const part of Object.entries(value).flat()) checkJson(part, need, depth + 1);
}

/** `tools` are `{name, schema, strict}`, or absent. */
export function checkTools(
  tools,
  { name = PLAIN_NAME, most = Infinity, property = /(?:)/, plainPatterns = false },
  need,
) {
  if (tools === undefined) return;
  need(tools.length > 0, "the list of tools is empty");
  need(tools.length <= most, "too many tools");
  need(isUnique(tools.map((tool) => tool.name)), "a tool name repeats");
  for (const tool of tools) {
    need(matches(name, tool.name), `bad tool name ${tool.name}`);
    need(tool.schema?.type === "object" && isRecord(tool.schema.properties), "a schema's root is no object");
    for (const keyword of ["anyOf", "oneOf", "allOf", "not", "enum", "$ref"]) {
      need(tool.schema?.[keyword] === undefined, `a schema's root has ${keyword}`);
    }
    checkSchema(tool.schema, tool.schema, property, need);
    const nodes = findAll(tool.schema, isRecord);
    need(
      !plainPatterns || nodes.every(({ pattern }) => !matches(/(?<!\\)\\p\{/i, pattern)),
      "a pattern uses \\p",
    );
    const objects = nodes.filter(({ type }) => type === "object");
    need(
      !tool.strict || objects.every((each) => each.additionalProperties === false),
      "a strict object is open",
    );
  }
}

function checkSchema(schema, root, property, need) {
  if (!isRecord(schema)) return;
  if ([schema.type].flat().includes("array")) need(schema.items !== undefined, "an array has no items");
  need(!Array.isArray(schema.items), "items is a list");
  for (const key of Object.keys(schema.properties ?? {}))
    need(property.test(key), `bad property name ${key}`);
  if (schema.$ref?.startsWith("#/")) {
    const steps = decodeURIComponent(schema.$ref).split("/").slice(1);
    const target = steps.reduce((at, step) => at?.[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
    need(target !== undefined, `${schema.$ref} leads nowhere`);
  }
  const named = ["properties", "patternProperties", "$defs", "definitions"];
  const direct = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"];
  const inside = [
    ...named.flatMap((key) => Object.values(schema[key] ?? {})),
    ...direct.flatMap((key) => schema[key]),
  ];
  for (const each of inside) checkSchema(each, root, property, need);
}

/** `turns` are `{role, calls, results}`: the ids that each message asks and answers. */
export function checkTurns(turns, { alternate }, need) {
  need(turns[0]?.role === "user", "the conversation does not open with the user");
  need(turns.at(-1)?.role === "user", "the conversation does not end with the user");
  need(isUnique(turns.flatMap(({ calls }) => calls)), "a call id repeats");
  turns.forEach(({ role, calls, results }, index) => {
    const before = turns[index - 1];
    if (alternate) need(before?.role !== role, "roles do not alternate");
    need((role === "user" ? calls : results).length === 0, "a call or a result has the wrong role");
    need(same(results, before?.calls ?? []), "results do not match the calls before them");
  });
}

/** The Claude models that refuse a forced call. */
export const NEVER_FORCED = /claude-(opus|sonnet|fable|mythos)-5[-.][1-9]\b/;
