import { z } from "zod";
import { Name, Time, Tokens } from "./common.js";
import { Spend } from "./receipt.js";

export const Usage = z
  .strictObject({
    inputTokens: Tokens.describe("The total, with those read from the cache and written to it."),
    outputTokens: Tokens.optional().describe("The total, reasoning included."),
    cachedTokens: Tokens.optional().describe("Input that was read from the cache."),
    cacheWriteTokens: Tokens.optional().describe("Input that was written to the cache."),
    cacheWriteHourTokens: Tokens.optional().describe(
      "Those of `cacheWriteTokens` that are kept for an hour.",
    ),
    reasoningTokens: Tokens.optional(),
    webSearches: z.int().min(0).optional().describe("Searches that the provider ran."),
  })
  .meta({ id: "Usage", description: "What the provider billed." });

const Price = z.number().min(0).max(100_000);

export const ModelPrices = z
  .strictObject({
    input: Price,
    output: Price,
    cacheRead: Price.optional().describe("As `input` unless given."),
    cacheWrite: Price.optional().describe("As `input` unless given."),
  })
  .meta({ id: "ModelPrices", description: "US dollars for a million tokens." });

export const FeedbackRequest = z
  .strictObject({
    name: Name.describe(
      "What is rated, such as `thumbs`. It replaces the turn's earlier feedback of this name.",
    ),
    value: z.number().min(-1e6).max(1e6),
    comment: z.string().max(10_000).optional(),
  })
  .meta({ id: "FeedbackRequest" });

export const Feedback = z
  .object({ name: z.string(), value: z.number(), comment: z.string().optional(), createdAt: Time })
  .meta({ id: "Feedback" });

export const TurnLosses = z
  .object({
    cut: z
      .array(z.string())
      .describe("Sections that were cut; also the messages' `results`, `arguments` or `texts`."),
    dropped: z
      .array(z.string())
      .describe("Sections that were dropped; also `history`, or the loop's oldest `calls`."),
    droppedMessages: z.int().describe("The most past messages that any window left out."),
    cacheBrokenBy: z.array(z.string()).describe("Each `receipt.cache.brokenBy`."),
    warnings: z.array(z.string()).describe("The codes of the receipts' warnings."),
  })
  .meta({
    id: "TurnLosses",
    description: "What any of a turn's windows lost, from its opening to its last step.",
  });

/** What a listed turn tells of all its windows and calls. */
export const TurnUsage = z.object({
  model: z.string().optional().describe("That of its opening."),
  calls: z.int().describe("Calls whose usage was recorded."),
  usage: Usage.optional().describe("The sum over its calls."),
  costUsd: z.number().optional().describe("The sum over its priced calls. Absent where it has none."),
  unpricedCalls: z.int(),
  cut: z.boolean().describe("Whether `losses` has anything cut or dropped."),
  losses: TurnLosses,
  feedback: z.array(Feedback.pick({ name: true, value: true }).meta({ id: "Rating" })),
});

export const TurnUsageFilters = z.object({
  model: Name.optional().describe("Turns with a window for this model."),
  version: Name.optional().describe("A version or, where the app is known, a label."),
  cut: z
    .preprocess((cut) => (cut === "true" || cut === "false" ? cut === "true" : cut), z.boolean())
    .optional()
    .describe("Whether any of a turn's windows cut or dropped a section, history or a result."),
  warning: Name.optional().describe("The code of a warning in any of a turn's receipts."),
  traceId: Name.optional().describe("The trace id in the `traceparent` of its opening or of a step."),
  feedback: Name.optional().describe("`name`, or `name:value`."),
  q: z.string().max(256).optional().describe("Words that the brief must all hold, in any order and case."),
});

export const UsageQuery = z.strictObject({
  groupBy: z
    .string()
    .regex(/^(agent|model|version|day|subject|session|tag:[\s\S]+)$/, {
      error: "Group by agent, model, version, day, subject, session or tag:<key>.",
    })
    .optional()
    .describe("`agent`, `model`, `version`, `day`, `subject`, `session` or `tag:<key>`. `day` unless given."),
  agent: Name.optional().describe("Only this agent's turns."),
  model: Name.optional().describe("Only what `groupBy=model` puts under this model."),
  version: Name.optional().describe("Only the turns of this version or label."),
  since: Time.optional().describe("Turns opened from this time on. RFC 3339."),
  until: Time.optional().describe("Turns opened before this time. RFC 3339."),
  limit: z.coerce.number().int().min(1).max(10_000).optional().describe("Groups a page. 1,000 unless given."),
  cursor: z.string().optional().describe("The `nextCursor` of the page before."),
});

export const UsageTotal = z
  .object({
    turns: z.int(),
    calls: z.int().describe("Calls whose usage was recorded."),
    inputTokens: Tokens,
    cachedTokens: Tokens,
    cacheWriteTokens: Tokens,
    outputTokens: Tokens,
    reasoningTokens: Tokens,
    costUsd: z.number().describe("Of the priced calls."),
    unpricedCalls: z.int(),
    cutTurns: z.int(),
    spend: z
      .object(Spend.shape)
      .meta({ id: "TotalSpend" })
      .describe(
        "The sum of `receipt.spend` over all windows: our own counts, whether or not usage was reported.",
      ),
    sections: z
      .object({
        prompt: Tokens,
        skills: Tokens,
        state: Tokens,
        memory: Tokens,
        recall: Tokens,
        documents: Tokens,
        summary: Tokens,
      })
      .meta({ id: "SectionTotals" })
      .describe(
        "The sum of `usedTokens` over all windows. These lie within `spend.system` and `spend.context`.",
      ),
    feedback: z
      .record(z.string(), z.object({ count: z.int(), mean: z.number() }).meta({ id: "FeedbackTotal" }))
      .describe("By name."),
  })
  .meta({ id: "UsageTotal" });

export const UsageItem = z
  .object({
    key: z.string().nullable().describe("A name, or a date in UTC. Null for the turns that have none."),
    ...UsageTotal.shape,
  })
  .meta({ id: "UsageItem" });

export const UsageReport = z
  .object({
    items: z
      .array(UsageItem)
      .describe("Days in order; other groups dearest first. Empty groups are left out."),
    total: UsageTotal.describe("Of all groups, on this page or not."),
    nextCursor: z.string().nullable().describe("Null on the last page."),
  })
  .meta({ id: "UsageReport" });

export const AdviceQuery = z.strictObject({
  agent: Name.optional().describe("Only this agent's turns."),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("Recent turns to use. 200 unless given."),
});

export const Advice = z
  .object({
    code: z
      .string()
      .describe(
        "`cache-layout`, `cache-broken`, `tools-unused`, `folding` or `often-cut`. More may be added.",
      ),
    agent: z.string().nullable(),
    message: z.string().describe("What was found, and the setting to change."),
    savedTokens: Tokens.describe(
      "Over `turns`: input that would not be sent, or would come from the cache. For `often-cut`, what would be kept.",
    ),
    savedUsd: z.number().optional().describe("Over `turns`, where the model has a price."),
    turns: z.int().describe("The agent's recent turns on which this was worked out."),
    names: z.array(z.string()).optional().describe("The sections or tools concerned."),
  })
  .meta({ id: "Advice" });

export const AdviceList = z
  .object({ items: z.array(Advice).describe("Largest saving first.") })
  .meta({ id: "AdviceList" });

export type Usage = z.infer<typeof Usage>;
export type FeedbackRequest = z.infer<typeof FeedbackRequest>;
export type Feedback = z.infer<typeof Feedback>;
export type TurnLosses = z.infer<typeof TurnLosses>;
export type TurnUsage = z.infer<typeof TurnUsage>;
export type TurnUsageFilters = z.infer<typeof TurnUsageFilters>;
export type UsageQuery = z.infer<typeof UsageQuery>;
export type UsageTotal = z.infer<typeof UsageTotal>;
export type UsageItem = z.infer<typeof UsageItem>;
export type UsageReport = z.infer<typeof UsageReport>;
export type AdviceQuery = z.infer<typeof AdviceQuery>;
export type Advice = z.infer<typeof Advice>;
export type AdviceList = z.infer<typeof AdviceList>;
