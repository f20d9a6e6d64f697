import { z } from "zod";
import { JsonObject, Name, Tokens } from "./common.js";
import { ModelRows } from "./model.js";
import { settingsFields } from "./settings.js";

const Names = z.array(Name).optional();

function budgetFields(unlessGiven: number) {
  return {
    budgetTokens: Tokens.min(1)
      .optional()
      .describe(`The most that it may take. ${unlessGiven} unless given.`),
    overflow: z
      .enum(["cut", "refuse"])
      .optional()
      .describe("Whether longer text is cut, as it is unless given, or the turn is refused."),
  };
}

export const AmbientSectionDefinition = z
  .strictObject({
    id: Name.describe("The section becomes `sys.<id>`."),
    text: z.string().describe("Liquid that sees `scope`."),
    ...budgetFields(64),
  })
  .meta({ id: "AmbientSectionDefinition" });

export const AmbientDefinition = z
  .strictObject({
    scope: JsonObject.optional().describe("The JSON Schema that the scope of each root turn must meet."),
    private: Names.describe("Fields, or dotted paths, that templates see only as true or false."),
    sectionsFrom: z
      .string()
      .optional()
      .describe("The marker of a TypeScript function. Its sections come before `sections`."),
    sections: z.array(AmbientSectionDefinition).optional(),
  })
  .meta({ id: "AmbientDefinition" });

export const StateDefinition = z
  .strictObject({
    schema: JsonObject.optional().describe("The JSON Schema of the block's value."),
    render: z.string().describe("Liquid that sees `value` and `scope`."),
    ...budgetFields(128),
  })
  .meta({ id: "StateDefinition" });

const NOT_SENT = "As MCP lists it. No model sees it.";

/** What a tool may say of itself, in a definition or in a turn. */
export const toolFields = {
  description: z.string().optional(),
  inputSchema: JsonObject.optional().describe(
    "The JSON Schema of its arguments. An empty object unless given.",
  ),
  strict: z.boolean().optional().describe("Has the provider hold calls to the schema, where it can."),
  fold: z.boolean().optional().describe("With `false`, its calls are the last to be folded."),
  examples: z
    .array(z.string())
    .optional()
    .describe("Requests that it serves. They help to rank it, and reach no model."),
  title: z.string().optional().describe(NOT_SENT),
  annotations: JsonObject.optional().describe(NOT_SENT),
  outputSchema: JsonObject.optional().describe(NOT_SENT),
  icons: z.array(JsonObject).optional().describe(NOT_SENT),
  execution: JsonObject.optional().describe(NOT_SENT),
  _meta: JsonObject.optional().describe(NOT_SENT),
};

export const ToolDefinition = z
  .strictObject({
    ...toolFields,
    when: z
      .string()
      .optional()
      .describe("A Liquid condition on `scope`. The tool is offered where it holds."),
    view: z.string().optional().describe("Liquid that shows a JSON result, which it sees as `value`."),
    budgetTokens: Tokens.min(1).optional().describe("The most that one result may take."),
  })
  .meta({ id: "ToolDefinition" });

export const SkillDefinition = z
  .strictObject({
    description: z.string().optional().describe("What a model reads when the skill is offered."),
    instructions: z.string(),
  })
  .meta({ id: "SkillDefinition" });

export const WorkspaceDefinition = z
  .strictObject({
    identity: z.string().optional(),
    path: z.string().optional(),
    memoryFiles: z.array(z.string()).optional().describe("Paths that the model is told of. None is read."),
    files: z.array(z.strictObject({ name: Name, text: z.string() }).meta({ id: "WorkspaceFile" })).optional(),
    memory: z.string().optional().describe("Long-term memory that every subject shares."),
  })
  .meta({ id: "WorkspaceDefinition" });

export const AgentDefinition = z
  .strictObject({
    description: z.string().optional().describe("For people. No model sees it."),
    prompt: z.string().optional().describe("Knows `$ARGUMENTS`, `${1}` and `${name}`. Not Liquid."),
    variables: z.record(Name, z.string()).optional().describe("The text of each `${name}` in the prompt."),
    skills: z.array(z.string()).optional().describe("Skill texts."),
    useSkills: Names.describe("Named skills, in full."),
    offerSkills: Names.describe("Named skills, or patterns with `*`, listed by name and description only."),
    tools: Names,
    offerTools: Names.describe("Tools, or patterns with `*`, of which each turn loads the likeliest."),
    state: Names,
    ...settingsFields,
  })
  .meta({ id: "AgentDefinition" });

export const Definition = z
  .strictObject({
    ambient: AmbientDefinition.optional(),
    state: z.record(Name, StateDefinition).optional(),
    tools: z.record(Name, ToolDefinition).optional(),
    skills: z.record(Name, SkillDefinition).optional(),
    workspace: WorkspaceDefinition.optional(),
    defaults: z
      .strictObject(settingsFields)
      .meta({ id: "Defaults", description: "For every turn. An agent, then a request, can override each." })
      .optional(),
    agents: z.record(Name, AgentDefinition).optional(),
    models: ModelRows.optional(),
  })
  .meta({ id: "Definition", description: "All that an app declares." });

export type AmbientSectionDefinition = z.infer<typeof AmbientSectionDefinition>;
export type AmbientDefinition = z.infer<typeof AmbientDefinition>;
export type StateDefinition = z.infer<typeof StateDefinition>;
export type ToolDefinition = z.infer<typeof ToolDefinition>;
export type AgentDefinition = z.infer<typeof AgentDefinition>;
export type Definition = z.infer<typeof Definition>;
