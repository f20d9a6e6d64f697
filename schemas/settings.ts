import { z } from "zod";
import { Name, ProviderFormat, Tokens } from "./common.js";

export const Budget = z
  .strictObject({
    contextTokens: Tokens.min(1).optional().describe("The model's window unless given, else 128,000."),
    outputTokens: Tokens.optional().describe("Kept free for the answer. 4,096 unless given."),
    reserveTokens: Tokens.optional().describe("Left free when the turn opens, for the tool loop."),
    memoryTokens: Tokens.optional().describe("The budget of the `memory` section. 1,024 unless given."),
    summaryTokens: Tokens.optional().describe("The budget of the `summary` section. 1,024 unless given."),
  })
  .meta({ id: "Budget" });

export const Format = z.enum([...ProviderFormat.options, "messages"]);

/** What an app's defaults, an agent and a request can each set. */
export const settingsFields = {
  format: Format.optional().describe("Asks for `request`: a provider's ready body, or a list of messages."),
  model: Name.optional().describe("Sets the window's size and how tokens are counted."),
  budget: Budget.optional(),
  layout: z
    .enum(["system", "cache"])
    .optional()
    .describe("`cache` keeps the start of the prompt the same from turn to turn."),
  conversation: z
    .enum(["system", "messages"])
    .optional()
    .describe("Whether past messages join the system text, as a transcript, or stay messages."),
  memoryWindow: z.int().min(0).optional().describe("At most this many past messages."),
};
