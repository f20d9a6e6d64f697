import { z } from "zod";
import { Tokens, Warning } from "./common.js";

const Reason = z
  .string()
  .describe(
    "`section-budget`, `window-limit`, `memory-window`, `eviction` or `state-invalid`. More may be added.",
  );

export const sectionFields = {
  id: z.string(),
  budgetTokens: Tokens.nullable().describe("Null where the section has no cap of its own."),
  usedTokens: Tokens.describe("A real token count of its text in the window."),
  fit: z.enum(["kept", "cut", "dropped"]),
  reason: Reason.optional(),
  fullTokens: Tokens.optional().describe("Where it was cut or dropped: what all of it would have taken."),
  keptEntries: z.int().optional().describe("For `memory`."),
  droppedEntries: z.int().optional().describe("For `memory`."),
};

export const SectionReceipt = z.object(sectionFields).meta({ id: "SectionReceipt" });

export const Repair = z
  .object({
    code: z.string(),
    message: z.string(),
    seq: z.int().optional().describe("The message concerned, by its place in the conversation."),
    from: z.string().optional().describe("For a renamed tool or call id: your name for it."),
    to: z.string().optional().describe("For a renamed tool or call id: its name in the window."),
  })
  .meta({ id: "Repair", description: "One way in which the window differs from what was sent or stored." });

export const HistoryReceipt = z
  .object({
    kept: z.int().describe("Past messages in the window."),
    dropped: z.int().describe("Past messages that fell out and that no summary covers."),
    summarised: z.int().optional().describe("Past messages that the summary stands in for."),
    droppedRange: z
      .object({ fromSeq: z.int(), throughSeq: z.int() })
      .meta({ id: "SeqRange" })
      .optional()
      .describe("The dropped messages: what to summarise next."),
    reason: Reason.optional(),
    pendingThroughSeq: z
      .int()
      .optional()
      .describe("In the cache layout: how far a newer summary reaches that waits for the next eviction."),
  })
  .meta({ id: "HistoryReceipt" });

export const CacheReceipt = z
  .object({
    reusedTokens: Tokens.describe("Tokens that repeat the start of the session's previous window."),
    brokenBy: z
      .string()
      .nullable()
      .describe(
        "What ended the run: a section's id, or `tools`, `model`, `eviction`, `folding` or `conversation`.",
      ),
  })
  .meta({ id: "CacheReceipt" });

export const FoldingReceipt = z
  .object({
    calls: z.int().describe("Calls in the window whose result or arguments are stubs."),
    savedTokens: Tokens.describe("What the window would cost more with those whole."),
  })
  .meta({ id: "FoldingReceipt" });

export const CatalogueReceipt = z
  .object({
    total: z.int().describe("Offered tools that the scope allows."),
    loaded: z.array(z.string()).describe("Those in the window, best first."),
    changed: z
      .boolean()
      .optional()
      .describe("True where they differ from those that the turn or the session held."),
  })
  .meta({ id: "CatalogueReceipt" });

export const SkillsReceipt = z
  .object({ total: z.int(), listed: z.array(z.string()).describe("Those in `skills.catalog`, best first.") })
  .meta({
    id: "SkillsReceipt",
    description: "Present where more skills are offered than fit `budget.skillTokens`.",
  });

export const Spend = z
  .object({
    tools: Tokens.describe("Tool schemas and the request's fixed framing."),
    system: Tokens,
    history: Tokens.describe("Past messages outside the system text."),
    context: Tokens,
    turn: Tokens.describe("The brief, its attachments and the tool loop."),
  })
  .meta({ id: "Spend", description: "`inputTokens` by part, in the prompt's order, framing included." });

export const Receipt = z
  .object({
    sections: z.array(SectionReceipt),
    inputTokens: Tokens.describe("The best count of all that is sent, tools and framing included."),
    maxInputTokens: Tokens.describe("The same with the margin of an estimate. This is what must fit."),
    limitTokens: Tokens.describe("`contextTokens` less `outputTokens`."),
    reserveTokens: Tokens.optional().describe("At an opening: what was left free for the tool loop, if any."),
    spend: Spend,
    calibration: z.number().describe("The factor learnt from reported usage that the counts include."),
    history: HistoryReceipt,
    recall: z
      .array(z.object({ session: z.string(), seq: z.int(), score: z.number() }).meta({ id: "Recalled" }))
      .optional()
      .describe("With `budget.recallTokens`: the messages in the `recall` section, the best first."),
    folding: FoldingReceipt.optional(),
    catalogue: CatalogueReceipt.optional(),
    skills: SkillsReceipt.optional(),
    cache: CacheReceipt,
    repairs: z.array(Repair),
    warnings: z.array(Warning),
  })
  .meta({ id: "Receipt", description: "What the window holds, and all that was cut or changed to make it." });

export type SectionReceipt = z.infer<typeof SectionReceipt>;
export type Receipt = z.infer<typeof Receipt>;
