import { z } from "zod";
import {
  AmbientSectionDefinition,
  type AmbientDefinition,
  type Definition as DefinitionData,
  type StateDefinition,
  type ToolDefinition,
} from "../../schemas/definition.js";
import { checkShape } from "../request/check-shape.js";
import { pointer, type Issue } from "../core/defect.js";
import type {
  Agent,
  Ambient,
  AmbientSection,
  Check,
  Definition,
  SectionBudget,
  StateBlock,
  Tool,
} from "../core/definition.js";
import { parseExact, stringifyExact, type JsonObject } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import { SECTION_KINDS } from "../core/section-kinds.js";
import { blaming, callable, loaded, readText } from "./code/call.js";
import type { FindCode } from "./code/loaded-code.js";
import { CODE_KEYWORD, isMarker } from "./code/marker.js";
import { checkWithZod, type ZodSchema } from "./code/zod.js";
import { condition, template } from "./liquid/template.js";
import { matcherOf } from "./name-patterns.js";
import { splitPrompt } from "./prompt.js";
import { acceptedSchema, bytesOfCheck } from "./schema/check.js";
import { Fields, keysOf } from "./schema/fields.js";
import { faultsOfSectionIds } from "./section-ids.js";
import { isDeeperThan } from "./values.js";

export interface BuildOptions {
  readonly limits: Limits;
  readonly code: FindCode;
}

/**
 * Makes a definition from data that has been accepted. It refuses nothing, so that a stored version outlives
 * stricter rules and limits, and it compiles each template and schema only when that is first used.
 */
export function buildDefinition(data: DefinitionData, options: BuildOptions): Definition {
  const conditions = new Map<string, Tool["when"]>();
  return {
    ambient: data.ambient && buildAmbient(data.ambient, options),
    state: mapOf(data.state, (block, name) => buildBlock(block, name, options)),
    tools: mapOf(data.tools, (tool, name) => buildTool(tool, name, conditions, options)),
    skills: mapOf(data.skills, ({ description = "", instructions }) => ({ description, instructions })),
    agents: buildAgents(data),
    workspace: { memoryFiles: [], files: [], ...data.workspace },
    defaults: data.defaults ?? {},
  };
}

/** About the memory that a definition holds once all of it is compiled. */
export function bytesOfDefinition({ ambient, state = {}, tools = {} }: DefinitionData, json: string): number {
  const blocks = Object.values(state);
  const templates = [
    ...(ambient?.sections ?? []).map(({ text }) => text),
    ...blocks.map(({ render }) => render),
    ...Object.values(tools).flatMap(({ when = "", view = "" }) => [when, view]),
  ];
  const schemas = [ambient?.scope, ...blocks.map(({ schema }) => schema)].filter(Boolean);
  const parts = [
    ...templates.map((source) => 50 * source.length),
    ...schemas.map((schema) => bytesOfCheck(stringifyExact(schema).length)),
  ];
  return parts.reduce((sum, bytes) => sum + bytes, 6 * json.length);
}

function mapOf<From, To>(
  record: Readonly<Record<string, From>> = {},
  build: (member: From, name: string) => To,
): Map<string, To> {
  return new Map(Object.entries(record).map(([name, member]) => [name, build(member, name)]));
}

function buildAmbient(ambient: AmbientDefinition, options: BuildOptions): Ambient {
  const listed = (ambient.sections ?? []).map((section, at) => ({
    id: section.id,
    budget: budgetOf(section, "sys.*"),
    render: buildText(section.text, pointer("ambient", "sections", at, "text"), options),
  }));
  const computed =
    ambient.sectionsFrom === undefined
      ? () => []
      : callable(options.code, ambient.sectionsFrom, "/ambient/sections", (all) => readSections(all, listed));
  const fields = new Fields(ambient.scope ?? {});
  return {
    check: ambient.scope && buildCheck(ambient.scope, "/ambient/scope", options),
    private: (ambient.private ?? []).map((entry) => keysOf(entry, fields)),
    isPure: ![
      ambient.scope?.[CODE_KEYWORD],
      ambient.sectionsFrom,
      ...(ambient.sections ?? []).map(({ text }) => text),
    ].some(isMarker),
    *sections(scope) {
      yield* computed({ scope });
      for (const { id, budget, render } of listed) yield { id, text: render({ scope }), ...budget };
    },
  };
}

const Sections = z.array(AmbientSectionDefinition);

function readSections(answer: unknown, listed: readonly { id: string }[]): AmbientSection[] {
  const checked = checkShape(Sections, Array.isArray(answer) ? answer.filter(Boolean) : answer);
  const issues: readonly Issue[] = checked.ok
    ? faultsOfSectionIds([...checked.value, ...listed])
    : checked.issues;
  if (!checked.ok || issues.length > 0) {
    const faults = issues.map(({ path, message }) => `${path} ${message}`.trim());
    throw new Error(`It must return a list of sections. ${faults.join(" ")}`);
  }
  return checked.value.map((section) => ({ ...section, ...budgetOf(section, "sys.*") }));
}

function buildBlock(block: StateDefinition, name: string, options: BuildOptions): StateBlock {
  const render = buildText(block.render, pointer("state", name, "render"), options);
  return {
    ...budgetOf(block, "render.*"),
    check: block.schema
      ? buildCheck(block.schema, pointer("state", name, "schema"), options)
      : (value) => ({ value }),
    render: (value, scope) => render({ value, scope }),
  };
}

/** Tools with one condition share its function, so that a turn can test it once for all of them. */
function buildTool(
  tool: ToolDefinition,
  name: string,
  conditions: Map<string, Tool["when"]>,
  options: BuildOptions,
): Tool {
  const { description = "", inputSchema = { type: "object", properties: {} }, when, view } = tool;
  const { strict, budgetTokens, fold, title, examples } = tool;
  if (when !== undefined && !conditions.has(when))
    conditions.set(when, buildWhen(when, pointer("tools", name, "when"), options));
  return {
    spec: { name, description, inputSchema, ...(strict !== undefined && { strict }) },
    when: when === undefined ? undefined : conditions.get(when),
    view: view === undefined ? undefined : buildView(view, pointer("tools", name, "view"), options),
    budgetTokens,
    fold,
    title,
    examples,
  };
}

function readResult(result: string, { nestingDepth }: Limits): unknown {
  try {
    const value = parseExact(result);
    return isDeeperThan(value, nestingDepth) ? undefined : value;
  } catch {
    return undefined;
  }
}

function buildAgents({ agents, skills = {}, tools = {} }: DefinitionData): Map<string, Agent> {
  const skillsNamed = matcherOf(new Set(Object.keys(skills)));
  const toolsNamed = matcherOf(new Set(Object.keys(tools)));
  return mapOf(agents, (agent) => {
    const {
      description: _forPeople,
      prompt = "",
      variables = {},
      offerSkills = [],
      offerTools = [],
      ...rest
    } = agent;
    const { skills: texts = [], useSkills = [], tools: fixed = [], state = [], ...settings } = rest;
    // Many agents may each offer thousands, so patterns are matched when an agent is first used.
    const offered: { skills?: string[]; tools?: string[] } = {};
    return {
      prompt: splitPrompt(prompt, variables),
      skills: texts,
      useSkills,
      tools: fixed,
      state,
      settings,
      get offerSkills() {
        return (offered.skills ??= namesOf(offerSkills, skillsNamed));
      },
      get offerTools() {
        return (offered.tools ??= namesOf(offerTools, toolsNamed, fixed));
      },
    };
  });
}

function namesOf(
  entries: string[],
  named: (entry: string) => readonly string[],
  less: string[] = [],
): string[] {
  const names = new Set(entries.flatMap(named));
  for (const name of less) names.delete(name);
  return [...names];
}

function budgetOf(given: Partial<SectionBudget>, kind: "sys.*" | "render.*"): SectionBudget {
  const unlessGiven = SECTION_KINDS[kind].budgetTokens;
  return { budgetTokens: given.budgetTokens ?? unlessGiven, overflow: given.overflow ?? "cut" };
}

function buildText(source: string, path: string, { code, limits }: BuildOptions) {
  return isMarker(source) ? callable(code, source, path, readText) : template(source, path, limits);
}

function buildWhen(source: string, path: string, { code, limits }: BuildOptions): Tool["when"] {
  const holds = isMarker(source) ? callable(code, source, path, Boolean) : condition(source, path, limits);
  return (scope) => holds({ scope });
}

function buildView(source: string, path: string, options: BuildOptions): Tool["view"] {
  const show = buildText(source, path, options);
  return (result) => {
    const value = readResult(result, options.limits);
    return value === undefined ? undefined : show({ value });
  };
}

function buildCheck(schema: JsonObject, path: string, { code, limits }: BuildOptions): Check {
  const marker = schema[CODE_KEYWORD];
  if (isMarker(marker)) {
    return (value) => {
      const check = checkWithZod(loaded(code, marker, path) as ZodSchema);
      return blaming(path, () => check(value));
    };
  }
  let check: Check | undefined;
  return (value) => (check ??= acceptedSchema(schema, limits))(value);
}
