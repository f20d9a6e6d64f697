import { z } from "zod";
import { JsonObject, Name, PageQuery, Problem, Time, Tokens, Warning } from "./common.js";
import { HistoryReceipt, SectionReceipt } from "./receipt.js";
import { Budget } from "./settings.js";
import { Section, Turn } from "./turn.js";

const Change = z.enum(["added", "removed", "changed", "unchanged"]);
const TokenDelta = z.int().describe("After, less before.");

export const Edit = z.object({ op: z.enum(["keep", "add", "remove"]), text: z.string() }).meta({
  id: "Edit",
  description: "A run of words. All but `add` spell the old text; all but `remove`, the new.",
});

const edits = z.array(Edit).optional().describe("In a diff, where the text differs: how, word by word.");

export const SectionChange = z
  .object({
    id: z.string(),
    change: Change,
    tokenDelta: TokenDelta,
    before: SectionReceipt.optional(),
    after: SectionReceipt.optional(),
    edits,
  })
  .meta({ id: "SectionChange" });

export const ToolChange = z.object({ name: z.string(), change: Change, edits }).meta({ id: "ToolChange" });

export const HistoryChange = z
  .object({
    changed: z.boolean().describe("Whether the window holds other past messages, or shows them another way."),
    tokenDelta: TokenDelta,
    before: HistoryReceipt,
    after: HistoryReceipt,
  })
  .meta({ id: "HistoryChange" });

export const SettingChange = z
  .object({
    name: z.string().describe("`format`, `model`, `layout`, `limitTokens`, `sectionOrder` or `toolOrder`."),
    before: z.string().nullable(),
    after: z.string().nullable(),
  })
  .meta({ id: "SettingChange" });

const ComparedTurn = z
  .object({ id: z.string(), version: z.string(), inputTokens: Tokens })
  .meta({ id: "ComparedTurn" });

export const DiffQuery = z.strictObject({ against: Name.describe("The turn to take as before.") });

export const TurnDiff = z
  .object({
    before: ComparedTurn,
    after: ComparedTurn,
    changed: z.boolean(),
    tokenDelta: TokenDelta,
    sections: z.array(SectionChange).describe("Every section of either window, in order."),
    tools: z.array(ToolChange),
    history: HistoryChange,
    settings: z.array(SettingChange).describe("What else differs."),
  })
  .meta({ id: "TurnDiff", description: "How the opening window of one turn differs from another's." });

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
    beforeTokens: Tokens.describe("`inputTokens` as recorded, or under the baseline."),
    afterTokens: Tokens.optional().describe("Absent where refused."),
    tokenDelta: TokenDelta.optional(),
    sections: z.array(SectionChange).describe("Only those that differ."),
    tools: z.array(ToolChange).describe("Only those that differ."),
    history: HistoryChange.optional().describe("Only where it differs."),
    settings: z.array(SettingChange),
    newlyCut: z.array(z.string()).describe("Sections that would now be cut or dropped, or lose more."),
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
    items: z.array(ReplayItem),
    nextCursor: z.string().nullable().describe("Null on the last page."),
  })
  .meta({ id: "ReplayReport", description: "A page of recorded turns, assembled again under a candidate." });

export const TurnReplayRequest = z
  .strictObject({
    ...candidateFields,
    budget: Budget.optional(),
    diff: z.boolean().optional().describe("Also compares the result with the recorded window."),
  })
  .meta({ id: "TurnReplayRequest", description: "What is not given stays as the turn had it." });

export const ReplayedTurn = Turn.extend({ sections: z.array(Section), diff: TurnDiff.optional() }).meta({
  id: "ReplayedTurn",
  description: "A recorded turn, assembled again. It is not recorded.",
});

export type Edit = z.infer<typeof Edit>;
export type SectionChange = z.infer<typeof SectionChange>;
export type ToolChange = z.infer<typeof ToolChange>;
export type HistoryChange = z.infer<typeof HistoryChange>;
export type SettingChange = z.infer<typeof SettingChange>;
export type TurnDiff = z.infer<typeof TurnDiff>;
export type ReplayRequest = z.infer<typeof ReplayRequest>;
export type ReplayRefusal = z.infer<typeof ReplayRefusal>;
export type ReplayItem = z.infer<typeof ReplayItem>;
export type ReplayReport = z.infer<typeof ReplayReport>;
export type TurnReplayRequest = z.infer<typeof TurnReplayRequest>;
export type ReplayedTurn = z.infer<typeof ReplayedTurn>;
