import { z } from "zod";
import { JsonObject, Name, pageOf, PageQuery, Time, Tokens, Warning } from "./common.js";
import { toolFields } from "./definition.js";
import { Attachment, incomingFields, Message, ProviderMessages, Summary } from "./message.js";
import { ModelCall } from "./model-call.js";
import { CacheReceipt, HistoryReceipt, Receipt, sectionFields } from "./receipt.js";
import { settingsFields } from "./settings.js";
import { Feedback, TurnUsage, TurnUsageFilters, Usage } from "./usage.js";

export const ToolSpec = z
  .strictObject({
    name: Name,
    ...toolFields,
    offer: z.boolean().optional().describe("Loads it only where it bears on the turn."),
  })
  .meta({ id: "ToolSpec" });

export const Document = z
  .strictObject({ title: z.string().optional(), text: z.string() })
  .meta({ id: "Document" });

export const Deliverable = z
  .strictObject({ description: z.string(), schema: JsonObject.describe("The JSON Schema of the result.") })
  .meta({ id: "Deliverable", description: "Adds delivery instructions and the tool `submit_deliverable`." });

const Tags = z.record(Name, z.string());

export const TurnRequest = z
  .strictObject({
    app: Name.optional().describe("`default` unless given."),
    version: Name.optional().describe("A label or a version. `live` unless given."),
    agent: Name.optional().describe("Without one, the window has no agent prompt, skills or tools."),
    scope: JsonObject.optional().describe("Whom the turn serves. Checked against the ambient schema."),
    brief: z.string().optional().describe("The user's message. Required, except with `format: messages`."),
    attachments: z.array(Attachment).optional().describe("Images and files that go with the brief."),
    parent: Name.optional().describe("A turn whose app, version, scope and subject this one takes."),
    subject: Name.optional().describe("Whose memory and state to use."),
    session: Name.optional().describe("Which stored conversation to continue."),
    afterSeq: z
      .int()
      .min(0)
      .optional()
      .describe(
        "Edit or regenerate: the turn sees the session through this message, and its finish replaces the rest.",
      ),
    history: z
      .array(Message)
      .optional()
      .describe("A conversation that you hold, in place of the stored one."),
    providerHistory: ProviderMessages.optional(),
    summary: Summary.optional(),
    tools: z.array(ToolSpec).optional().describe("Tools for this turn, after the agent's own."),
    state: JsonObject.optional().describe("Values of state blocks for this turn, over the stored ones."),
    documents: z.array(Document).optional().describe("Retrieved text, best first."),
    args: z.string().optional().describe("Fills `$ARGUMENTS`, `${1}`, `${2}` and so on in the prompt."),
    useSkills: z.array(Name).optional().describe("Named skills to add after the agent's."),
    skillInstructions: z.string().optional().describe("Extra skill text."),
    deliverable: Deliverable.optional(),
    ...settingsFields,
    rawRequest: z.boolean().optional().describe("Gives the body as the string `requestJson`."),
    now: Time.optional().describe("RFC 3339. The server's clock unless given."),
    timeZone: Name.optional().describe("An IANA name. UTC unless given."),
    tags: Tags.optional().describe("Strings by key, to find the turn by later."),
    dryRun: z.boolean().optional().describe("Assembles the window and records nothing."),
  })
  .meta({ id: "TurnRequest" });

export const StepRequest = z
  .strictObject({
    ...incomingFields,
    afterStep: z.int().min(0).optional().describe("A conflict unless this is the latest step; 0 at opening."),
    usage: Usage.optional(),
    format: settingsFields.format,
    model: settingsFields.model,
    toolChoice: settingsFields.toolChoice,
    rawRequest: z.boolean().optional().describe("As the step before unless given."),
  })
  .meta({ id: "StepRequest" });

export const FinishRequest = z
  .strictObject({
    ...incomingFields,
    usage: Usage.optional(),
    deliverable: z
      .unknown()
      .optional()
      .describe("The result. Unless given, the arguments of the last `submit_deliverable` call."),
    ifUnchanged: z.boolean().optional().describe("A conflict if the session changed since the turn opened."),
  })
  .meta({ id: "FinishRequest" });

const payloadFields = {
  id: z.string(),
  app: z.string(),
  version: z.string(),
  agent: z.string().nullable(),
  step: z.int().optional().describe("From 1. Absent at the opening."),
  format: z.string().optional(),
  model: z.string().optional().describe("Gemini and Bedrock take it in the URL, not in `request`."),
  system: z.string(),
  brief: z.string().optional(),
  attachments: z.array(Attachment).optional(),
  tools: z.array(
    z
      .object({
        name: z.string(),
        description: z.string(),
        inputSchema: JsonObject,
        strict: z.boolean().optional(),
        builtin: z.boolean().optional().describe("Mullion answers it: send its call with no result."),
        written: JsonObject.optional().describe(
          "For a tool of the gateway's client: its `format` and `item`.",
        ),
      })
      .meta({ id: "Tool" }),
  ),
  history: z.array(Message).optional().describe("With no format: the past messages that were kept."),
  context: z.string().optional().describe("In the cache layout: goes just before the brief."),
  loop: z.array(Message).optional().describe("At a step, with no provider: the messages after the brief."),
  request: JsonObject.optional().describe("With a format: send it as it is."),
  requestJson: z.string().optional().describe("`request` as text, where `rawRequest` asked for it."),
  receipt: Receipt,
};

export const Section = z.object({ ...sectionFields, text: z.string() }).meta({ id: "Section" });

export const Turn = z
  .object({
    ...payloadFields,
    sections: z.array(Section).optional().describe("With their text, where the turn is not recorded."),
  })
  .meta({ id: "Turn", description: "A window, ready to send." });

export const Step = z
  .object({
    ...payloadFields,
    step: z.int(),
    sections: z.array(Section).optional().describe("With their text, where the step is read alone."),
    input: JsonObject,
    createdAt: Time,
    traceparent: z.string().optional(),
  })
  .meta({ id: "Step", description: "A later window of a turn, and the request that led to it." });

const finishFields = {
  finishedAt: Time,
  appended: z.int().describe("Messages added to the stored session."),
  lastSeq: z.int().optional().describe("The `seq` of the last of them."),
  deliverable: z.unknown().optional().describe("The checked result."),
};

export const Finished = z
  .object({ id: z.string(), ...finishFields, warnings: z.array(Warning).optional() })
  .meta({ id: "Finished" });

const headFields = {
  session: z.string().optional(),
  subject: z.string().optional(),
  parent: z.string().optional(),
  tags: Tags.optional(),
  createdAt: Time,
};

export const RecordedTurn = z
  .object({
    ...payloadFields,
    ...headFields,
    traceparent: z.string().optional(),
    sections: z.array(Section),
    input: JsonObject.describe("The request that opened the turn."),
    usage: TurnUsage.shape.usage,
    costUsd: TurnUsage.shape.costUsd,
    feedback: z.array(Feedback).optional(),
    modelCalls: z
      .array(ModelCall)
      .optional()
      .describe("Those that Mullion made with its windows, oldest first."),
    stepCount: z.int().optional().describe("With `steps=none`, in place of `steps`."),
    steps: z.array(Step).optional().describe("Absent only with `steps=none`."),
    finish: z
      .object({ ...finishFields, messages: z.array(Message), usage: Usage.optional() })
      .meta({ id: "Finish" })
      .optional(),
  })
  .meta({ id: "RecordedTurn", description: "A turn as it was answered, and all that followed." });

export const TurnReadQuery = z.strictObject({
  steps: z
    .enum(["all", "none"])
    .optional()
    .describe("`none` leaves the steps out. Each holds a whole window."),
});

export const StepItem = z
  .object({
    step: z.int(),
    createdAt: Time,
    calls: z.array(z.string()).describe("The tools that its messages call."),
    receipt: Receipt.omit({ repairs: true }).meta({ id: "StepReceipt" }),
  })
  .meta({ id: "StepItem", description: "A step in brief." });

export const StepPage = pageOf(StepItem).meta({ id: "StepPage" });

export const WholeText = z
  .object({ text: z.string() })
  .meta({ id: "WholeText", description: "A folded or cut text in full, as its tool's view shows it." });

export const TurnItem = z
  .object({
    id: z.string(),
    app: z.string(),
    version: z.string(),
    agent: z.string().nullable(),
    ...headFields,
    preview: z.string().describe("The start of the brief."),
    inputTokens: Tokens,
    limitTokens: Tokens,
    cuts: z.int().describe("Sections that were cut or dropped."),
    history: HistoryReceipt,
    cache: CacheReceipt,
    steps: z.int(),
    finished: z.boolean(),
    ...TurnUsage.shape,
  })
  .meta({
    id: "TurnItem",
    description: "A recorded turn in brief. `inputTokens` to `cache` are of its opening.",
  });

export const TurnPage = pageOf(TurnItem).meta({ id: "TurnPage" });

export const TurnQuery = PageQuery.extend({
  app: Name.optional(),
  agent: Name.optional(),
  session: Name.optional(),
  subject: Name.optional(),
  tag: z
    .preprocess((tag) => (typeof tag === "string" ? [tag] : tag), z.array(Name))
    .optional()
    .describe("`key:value` (or `key=value`), or `key` alone for any value. Repeat it to require several."),
  ...TurnUsageFilters.shape,
  since: Time.optional().describe("RFC 3339; inclusive."),
  until: Time.optional().describe("RFC 3339; exclusive."),
});

export type TurnRequest = z.infer<typeof TurnRequest>;
export type StepRequest = z.infer<typeof StepRequest>;
export type FinishRequest = z.infer<typeof FinishRequest>;
export { Usage };
export type Turn = z.infer<typeof Turn>;
export type Section = z.infer<typeof Section>;
export type Step = z.infer<typeof Step>;
export type Finished = z.infer<typeof Finished>;
export type RecordedTurn = z.infer<typeof RecordedTurn> & { steps: Step[] };
export type TurnReadQuery = z.infer<typeof TurnReadQuery>;
export type StepItem = z.infer<typeof StepItem>;
export type WholeText = z.infer<typeof WholeText>;
export type TurnItem = z.infer<typeof TurnItem>;
export type TurnQuery = z.infer<typeof TurnQuery>;
