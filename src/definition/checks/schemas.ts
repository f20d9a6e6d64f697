import type { Pausable } from "../../base/pace.js";
import { Defect, pointer, type Issue } from "../../core/defect.js";
import { canonicalJson, isObject, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { strictIssues, type StrictMode } from "../../core/strict-schema.js";
import type { BuildOptions } from "../build.js";
import { NOT_LOADED } from "../code/call.js";
import { CODE_KEYWORD } from "../code/marker.js";
import { compileSchema } from "../schema/check.js";
import { faultsOfSchema } from "../schema/faults.js";
import { membersIn, objectIn } from "../values.js";
import type { Findings } from "../../base/findings.js";
import { faultAll } from "./faults.js";

export function* checkSchemas(data: JsonObject, options: BuildOptions, findings: Findings): Pausable<void> {
  const { scope } = objectIn(data.ambient);
  if (isObject(scope)) {
    faultAll(findings, "/ambient/scope", [
      ...(yield* faultsOfCheck(scope, options)),
      ...unlessObject(scope, "A scope"),
    ]);
  }
  for (const [name, { schema }] of membersIn(data.state)) {
    yield;
    if (isObject(schema))
      faultAll(findings, pointer("state", name, "schema"), yield* faultsOfCheck(schema, options));
  }
  // Nothing is checked against a tool's schema, so it is not compiled.
  const mode = strictModeOf(data);
  for (const [name, { inputSchema, strict }] of membersIn(data.tools)) {
    yield;
    if (!isObject(inputSchema)) continue;
    const faults = faultsOfToolSchema(inputSchema, options.limits, strict === true, mode);
    faultAll(findings, pointer("tools", name, "inputSchema"), faults);
  }
}

/** With no `mode`, a strict tool is held to what every strict mode asks. A turn checks it for its own model. */
export function faultsOfToolSchema(
  schema: JsonObject,
  limits: Limits,
  strict = false,
  mode?: StrictMode,
): Issue[] {
  const faults = [...faultsOfSchema(schema, limits), ...unlessObject(schema, "A tool's input")];
  return strict && faults.length === 0 ? strictIssues(schema, mode) : faults;
}

/** The strict mode of the format that all of a definition's agents use, if there is one. */
function strictModeOf({ defaults, agents }: JsonObject): StrictMode | undefined {
  const { format: usual } = objectIn(defaults);
  const formats = membersIn(agents).map(([, { format }]) => format ?? usual);
  if (formats.length === 0) formats.push(usual);
  if (formats.every((format) => format === "anthropic")) return "claude";
  return formats.every((format) => typeof format === "string" && format.startsWith("openai"))
    ? "openai"
    : undefined;
}

function unlessObject({ type = "object" }: JsonObject, what: string): Issue[] {
  return [type].flat().includes("object") ? [] : [{ path: "/type", message: `${what} must be an object.` }];
}

function* faultsOfCheck(schema: JsonObject, { code, limits }: BuildOptions): Pausable<readonly Issue[]> {
  const { [CODE_KEYWORD]: marker, ...described } = schema;
  if (typeof marker === "string") {
    const made = code(marker)?.schema;
    if (made && canonicalJson(made) === canonicalJson(described)) return [];
    const message = made
      ? "This schema was edited, but zod would still do the checking. Remove this key to check by the edited schema."
      : `The marker ${NOT_LOADED}`;
    return [{ path: pointer(CODE_KEYWORD), message }];
  }
  try {
    yield* compileSchema(schema, limits);
    return [];
  } catch (error) {
    if (error instanceof Defect) return error.issues;
    throw error;
  }
}
