import { z } from "zod";
import { BodyRules } from "./body-rules.js";
import { Name, ProviderFormat } from "./common.js";
import { ModelPrices } from "./usage.js";

export const ModelRow = z
  .strictObject({
    like: Name.optional().describe("A built-in model to start from, such as `claude-sonnet-4-5`."),
    format: ProviderFormat.optional().describe("What it is counted in when a turn asks for no format."),
    contextTokens: z.int().min(1).optional().describe("Its window."),
    tokenizer: z.enum(["o200k_base", "cl100k_base"]).optional(),
    textRatio: z.number().min(0.25).max(8).optional().describe("Its tokens for each one of `tokenizer`."),
    margin: z
      .strictObject({
        ratio: z.number().min(1).max(4).optional(),
        tokens: z.int().min(0).max(100_000).optional(),
      })
      .optional()
      .describe("`maxInputTokens` is `inputTokens` times `ratio`, plus `tokens`.")
      .meta({ id: "Margin" }),
    prices: ModelPrices.optional(),
    traits: z
      .array(z.enum(["cache-marks", "call-signatures", "result-status", "media-in-results"]))
      .optional()
      .describe("For Gemini and Bedrock: switches these four rules of `body` on, and those not listed off."),
    body: BodyRules.optional(),
  })
  .meta({ id: "ModelRow" });

export const ModelRows = z
  .record(Name, ModelRow)
  .describe("Models by name. A name that ends in `*` stands for all that start so.");

export type ModelRows = z.infer<typeof ModelRows>;
