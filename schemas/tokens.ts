import { z } from "zod";
import { JsonObject, Name, ProviderFormat, Tokens, Warning } from "./common.js";

export const TokensRequest = z
  .strictObject({
    format: ProviderFormat,
    model: Name.optional().describe("The model in `request` unless given."),
    request: JsonObject.describe("A body in the provider's own shape."),
    app: Name.optional().describe("Counts with this app's models and calibration."),
  })
  .meta({ id: "TokensRequest" });

export const TokenCount = z
  .object({ inputTokens: Tokens, maxInputTokens: Tokens, warnings: z.array(Warning) })
  .meta({ id: "TokenCount" });

export type TokensRequest = z.infer<typeof TokensRequest>;
export type TokenCount = z.infer<typeof TokenCount>;
