import { pointer, type Issue } from "../../core/defect.js";
import { canonicalJson, isObject, type JsonObject } from "../../base/json.js";
import { mapMembers } from "../values.js";
import type { CodeKind, LoadedCode } from "./loaded-code.js";
import { CODE_KEYWORD } from "./marker.js";
import { describeSchema, isZod, sourceOfZod } from "./zod.js";

type Change = (value: unknown, path: string) => unknown;

/** Turns a TypeScript definition into data: each function or zod schema goes to `code`, behind a marker. */
export function extractCode(input: unknown, code: LoadedCode, issues: Issue[]): unknown {
  const fn =
    (kind: CodeKind): Change =>
    (value, path) =>
      typeof value === "function" ? code.add({ kind, value }, path, String(value)) : value;

  const describing: Change = (value, path) => describeSchema(value, path, issues);

  const checking: Change = (value, path) => {
    const schema = describing(value, path);
    if (!isZod(value) || !isObject(schema)) return schema;
    const marker = code.add(
      { kind: "schema", value, schema },
      path,
      canonicalJson(schema) + sourceOfZod(value),
    );
    return { ...schema, [CODE_KEYWORD]: marker };
  };

  const ambient = fields({
    scope: checking,
    sectionsFrom: fn("sectionsFrom"),
    sections: each(fields({ text: fn("text") })),
  });
  return fields({
    ambient: (value, path) => ambient(withSectionsFrom(value), path),
    state: each(fields({ schema: checking, render: fn("render") })),
    tools: each(fields({ inputSchema: describing, when: fn("when"), view: fn("view") })),
  })(input, "");
}

function withSectionsFrom(ambient: unknown): unknown {
  if (!isObject(ambient) || typeof ambient.sections !== "function") return ambient;
  const { sections, ...rest } = ambient;
  return { ...rest, sectionsFrom: sections };
}

function fields(changes: Readonly<Record<string, Change>>): Change {
  const change = (object: JsonObject, path: string): JsonObject =>
    mapMembers(object, (member, key) =>
      Object.hasOwn(changes, key) ? changes[key]?.(member, path + pointer(key)) : member,
    );
  return (value, path) => (isObject(value) ? change(value, path) : value);
}

function each(change: Change): Change {
  return (value, path) => {
    if (Array.isArray(value)) return value.map((item, at) => change(item, path + pointer(at)));
    return isObject(value) ? mapMembers(value, (member, key) => change(member, path + pointer(key))) : value;
  };
}
