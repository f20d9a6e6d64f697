import { z } from "zod";
import { JsonObject, Name, PageQuery, Problem, Time, Tokens, Warning } from "./common.js";
import { HistoryChange, SectionChange, SettingChange, TokenDelta, ToolChange, TurnDiff } from "./diff.js";
import { Budget } from "./settings.js";
import { Section, Turn } from "./turn.js";

const candidateFields = {
  definition: JsonObject.optional().describe("A candidate definition. It is checked and not stored."),
  version: Name.optional().describe("A label or a version, in place of `definition`."),
};

export const ReplayRequest = z
  .strictObject({
    ...candidateFields,
    baseline: Name.optional().describe(
      "A label or a version to compare with, in place of each turn's record. What it already changes or refuses is not counted.",
    ),
    agent: Name.optional().describe("Only this agent's turns."),
    since: Time.optional().describe("Only turns from this time on. RFC 3339."),
    limit: z.int().min(1).max(1000).optional().describe("Turns a page, newest first. 50 unless given."),
    cursor: PageQuery.shape.cursor,
  })
  .meta({ id: "ReplayRequest" });

export const ReplayRefusal = Problem.omit({ type: true, title: true, status: true }).meta({
  id: "ReplayRefusal",
  description: "The defect that the turn would now meet.",
});

export const ReplayItem = z
  .object({
    id: z.string(),
    agent: z.string().nullable(),
    version: z.string().describe("The version that the turn was recorded under."),
    createdAt: Time,
    outcome: z.enum(["unchanged", "changed", "refused"]),
    beforeTokens: Tokens.describe("The opening's `inputTokens` as recorded, or under the baseline."),
    afterTokens: Tokens.optional().describe("Absent where refused."),
    tokenDelta: TokenDelta.optional(),
    totalTokenDelta: z.int().optional().describe("The same over the opening and all steps."),
    costDeltaUsd: z
      .number()
      .optional()
      .describe("The expected change in the cost of all that input, where it has a price."),
    step: z
      .int()
      .optional()
      .describe(
        "The first window that differs or is refused, which the fields below describe. 0 is the opening.",
      ),
    sections: z.array(SectionChange).describe("Only those that differ."),
    tools: z.array(ToolChange).describe("Only those that differ."),
    history: HistoryChange.optional().describe("Only where it differs."),
    settings: z.array(SettingChange),
    newlyCut: z
      .array(z.string())
      .describe("Sections that would now be cut or dropped, or lose more, at any step."),
    refusal: ReplayRefusal.optional(),
  })
  .meta({ id: "ReplayItem", description: "One recorded turn under the candidate." });

export const ReplayReport = z
  .object({
    version: z.string().describe("The candidate's version."),
    warnings: z.array(Warning).describe("About the candidate, as registering it would give."),
    total: z.int().describe("Turns on this page: `unchanged`, `changed` and `refused` together."),
    unchanged: z.int(),
    changed: z.int(),
    refused: z.int(),
    costDeltaUsd: z.number().optional().describe("The sum over the items that have one."),
    items: z.array(ReplayItem),
    nextCursor: z.string().nullable().describe("Null on the last page."),
  })
  .meta({ id: "ReplayReport", description: "A page of recorded turns, assembled again under a candidate." });

export const TurnReplayRequest = z
  .strictObject({
    ...candidateFields,
    budget: Budget.optional(),
    step: z.int().min(0).optional().describe("Which of its windows. 0, the opening, unless given."),
    diff: z.boolean().optional().describe("Also compares the result with the recorded window."),
  })
  .meta({ id: "TurnReplayRequest", description: "What is not given stays as the turn had it." });

export const ReplayedTurn = Turn.extend({ sections: z.array(Section), diff: TurnDiff.optional() }).meta({
  id: "ReplayedTurn",
  description: "A recorded turn, assembled again. It is not recorded.",
});

export type ReplayRequest = z.infer<typeof ReplayRequest>;
export type ReplayRefusal = z.infer<typeof ReplayRefusal>;
export type ReplayItem = z.infer<typeof ReplayItem>;
export type ReplayReport = z.infer<typeof ReplayReport>;
export type TurnReplayRequest = z.infer<typeof TurnReplayRequest>;
export type ReplayedTurn = z.infer<typeof ReplayedTurn>;
