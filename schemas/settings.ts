import { z } from "zod";
import { bodySettingsFields } from "./body-settings.js";
import { Name, ProviderFormat, Tokens } from "./common.js";

export const Budget = z
  .strictObject({
    contextTokens: Tokens.min(1).optional().describe("The model's window unless given, else 128,000."),
    outputTokens: Tokens.optional().describe(
      "Kept free for the answer. 4,096 unless given, or 16,000 for a model that reasons.",
    ),
    reserveTokens: Tokens.optional().describe("Left free when the turn opens, for the tool loop."),
    memoryTokens: Tokens.optional().describe("The budget of the `memory` section. 1,024 unless given."),
    summaryTokens: Tokens.optional().describe("The budget of the `summary` section. 1,024 unless given."),
    recallTokens: Tokens.optional().describe(
      "The budget of the `recall` section. 0, for none, unless given.",
    ),
    toolTokens: Tokens.optional().describe("For the offered tools that are loaded. 4,000 unless given."),
    skillTokens: Tokens.optional().describe(
      "For the catalogue of offered skills. All are listed unless given.",
    ),
  })
  .meta({ id: "Budget" });

export const Format = z.enum([...ProviderFormat.options, "messages"]);

export const Folding = z
  .strictObject({
    keepCalls: z.int().min(0).optional().describe("The newest calls, which stay whole. 5 unless given."),
    afterTokens: Tokens.optional().describe(
      "A batch is folded once it saves this much. 16,000 unless given.",
    ),
  })
  .meta({ id: "Folding", description: "Replaces the results and long arguments of older calls with stubs." });

export const Summarise = z
  .strictObject({
    upstream: Name,
    format: ProviderFormat,
    model: Name,
    prompt: z
      .string()
      .optional()
      .describe("What the summary should keep, in place of the usual instructions."),
  })
  .meta({ id: "Summarise", description: "Has the server summarise a stored session in the background." });

export const Embeddings = z.strictObject({ upstream: Name, model: Name }).meta({
  id: "Embeddings",
  description: "An OpenAI-compatible `/embeddings` endpoint, to rank by meaning too.",
});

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
  ...bodySettingsFields,
  folding: Folding.optional(),
  builtins: z
    .array(z.enum(["read_result", "read_skill", "search_history", "find_tools"]))
    .optional()
    .describe("Tools that Mullion answers itself, at the step that brings a call with no result."),
  summarise: Summarise.optional(),
  recallFrom: z
    .enum(["subject", "session"])
    .optional()
    .describe("Whose messages are recalled and searched: all of the subject's sessions unless given."),
  embeddings: Embeddings.optional(),
  upstream: Name.optional().describe(
    "Where the gateway sends this agent's calls, in place of the format's usual one.",
  ),
};
