import { Definition as DefinitionData } from "../../schemas/definition.js";
import { checkInSlices } from "../request/check-shape.js";
import { paced, runWhole, type Pausable } from "../base/pace.js";
import { defectFrom, figure, type Issue } from "../core/defect.js";
import type { Definition } from "../core/definition.js";
import type { JsonObject } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import type { Warning } from "../core/receipt.js";
import { buildDefinition, type BuildOptions } from "./build.js";
import { checkAgents } from "./checks/agents.js";
import { Findings } from "../base/findings.js";
import { faultAll } from "./checks/faults.js";
import { checkNames, checkPrivate, checkReferences } from "./checks/names.js";
import { checkSchemas } from "./checks/schemas.js";
import { checkTemplates, type FixedText } from "./checks/templates.js";
import { extractCode } from "./code/extract.js";
import { LoadedCode, type Code, type FindCode } from "./code/loaded-code.js";
import { tooDeep } from "./schema/faults.js";
import { storedForm } from "./stored-form.js";
import { isDeeperThan, objectIn } from "./values.js";

export interface CompileOptions {
  readonly limits: Limits;
  /** A real token count. */
  readonly count: (text: string) => number | Promise<number>;
  /** The app's code, for the markers in the definition. */
  readonly code?: FindCode;
}

export interface Compiled {
  readonly version: string;
  readonly definition: Definition;
  readonly data: DefinitionData;
  /** `data` as it is to be stored. */
  readonly json: string;
  readonly warnings: readonly Warning[];
  /** The functions and zod schemas that came with it, by marker. */
  readonly code: ReadonlyMap<string, Code>;
}

const MOST_FINDINGS = 200;

/** Checks a definition whole, JSON or TypeScript, and compiles it. A bad one is `definition-invalid`. */
export async function compileDefinition(input: unknown, options: CompileOptions): Promise<Compiled> {
  const code = new LoadedCode(options.code);
  const build = { limits: options.limits, code: code.find };
  const findings = new Findings(MOST_FINDINGS);
  const { shaped, fixed } = await paced(check(input, code, build, findings));
  for (const { path, text, budgetTokens } of fixed) {
    // No token is shorter than a byte.
    const tokens = Buffer.byteLength(text) > budgetTokens ? await options.count(text) : 0;
    if (tokens <= budgetTokens) continue;
    const fault = `Its fixed text takes ${figure(tokens)} tokens, but its budget is ${figure(budgetTokens)}.`;
    findings.fault(path, `${fault} Raise budgetTokens or shorten it.`);
  }
  if (!shaped || findings.faults.length > 0) {
    const issues = findings.faults.map(({ at, message }) => ({ path: at, message }));
    throw defectFrom("definition-invalid", "The definition is not valid.", issues);
  }

  const { version, json, ...stored } = await paced(storedForm(shaped));
  const data = stored.data as DefinitionData;
  const warnings = warningsIn(findings);
  return { version, definition: buildDefinition(data, build), data, json, warnings, code: code.added };
}

/** The likely mistakes in a definition that has been accepted. */
export function warningsOf(data: JsonObject, options: BuildOptions): readonly Warning[] {
  const findings = new Findings(MOST_FINDINGS);
  runWhole(checkMeaning(data, options, findings));
  return warningsIn(findings);
}

function warningsIn({ warnings }: Findings): Warning[] {
  return warnings.map(({ at, message, code = "" }) => ({ code, message, path: at }));
}

function* check(
  input: unknown,
  code: LoadedCode,
  options: BuildOptions,
  findings: Findings,
): Pausable<{ shaped?: DefinitionData; fixed: readonly FixedText[] }> {
  const unreadable: Issue[] = [];
  const given = extractCode(input, code, unreadable);
  if (isDeeperThan(given, options.limits.nestingDepth)) {
    faultAll(findings, "", [tooDeep(options.limits)]);
    return { fixed: [] };
  }
  const shape = yield* checkInSlices(DefinitionData, given, options.limits);
  faultAll(findings, "", [...unreadable, ...(shape.ok ? [] : shape.issues)]);
  if (!shape.ok && shape.issues.some(({ limit }) => limit)) return { fixed: [] };

  // The rest reads whatever has the right shape, so that one answer lists every fault.
  const data = objectIn(given);
  yield* checkSchemas(data, options, findings);
  const fixed = yield* checkMeaning(data, options, findings);
  return { shaped: shape.ok ? shape.value : undefined, fixed };
}

function* checkMeaning(data: JsonObject, options: BuildOptions, findings: Findings): Pausable<FixedText[]> {
  checkNames(data, findings);
  checkPrivate(data, findings);
  yield* checkReferences(data, findings);
  yield* checkAgents(data, findings);
  return yield* checkTemplates(data, options, findings);
}
