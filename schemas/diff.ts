import { z } from "zod";
import { Name, Tokens } from "./common.js";
import { HistoryReceipt, SectionReceipt } from "./receipt.js";

const Change = z.enum(["added", "removed", "changed", "unchanged"]);
export const TokenDelta = z.int().describe("After, less before.");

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

export const MessageChange = z
  .object({
    part: z.enum(["history", "loop"]).describe("Before the brief, or after it."),
    change: Change,
    role: z.string(),
    position: z
      .int()
      .describe("From 1, in that part of the later window; of the earlier where it was removed."),
    edits: z.array(Edit).describe("Its text, then a line for each of its attachments and calls."),
  })
  .meta({ id: "MessageChange" });

export const AttachmentChange = z
  .object({
    change: Change,
    description: z.string().describe("Its kind, name and type, and its address or a hash of its content."),
  })
  .meta({ id: "AttachmentChange" });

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
    name: z
      .string()
      .describe(
        "`format`, `model`, `layout`, `limitTokens`, `reserveTokens`, `budget.<section>`, `sectionOrder`, `toolOrder`, `request.<field>`, or `encoding` where nothing else explains a difference.",
      ),
    before: z.string().nullable(),
    after: z.string().nullable(),
  })
  .meta({ id: "SettingChange" });

const ComparedTurn = z
  .object({
    id: z.string(),
    version: z.string(),
    step: z.int().describe("The window that was compared; 0 is the opening."),
    inputTokens: Tokens,
  })
  .meta({ id: "ComparedTurn" });

const Step = z.coerce.number().int().min(0).optional();

export const DiffQuery = z.strictObject({
  against: Name.describe("The turn to take as before. It may be this one."),
  step: Step.describe("Which window of this turn. The opening, 0, unless given."),
  againstStep: Step.describe("Which window of `against`. The opening unless given."),
});

export const TurnDiff = z
  .object({
    before: ComparedTurn,
    after: ComparedTurn,
    changed: z.boolean(),
    tokenDelta: TokenDelta,
    sections: z.array(SectionChange).describe("Every section of either window, in order."),
    tools: z.array(ToolChange),
    history: HistoryChange,
    messages: z
      .array(MessageChange)
      .describe("Only those that differ. A transcript is the section `conversation`."),
    attachments: z.array(AttachmentChange).describe("The brief's, where they differ."),
    settings: z.array(SettingChange).describe("What else differs."),
  })
  .meta({ id: "TurnDiff", description: "How one window differs from another." });

export type Edit = z.infer<typeof Edit>;
export type SectionChange = z.infer<typeof SectionChange>;
export type ToolChange = z.infer<typeof ToolChange>;
export type HistoryChange = z.infer<typeof HistoryChange>;
export type SettingChange = z.infer<typeof SettingChange>;
export type TurnDiff = z.infer<typeof TurnDiff>;
export type MessageChange = z.infer<typeof MessageChange>;
export type AttachmentChange = z.infer<typeof AttachmentChange>;
export type DiffQuery = z.infer<typeof DiffQuery>;
