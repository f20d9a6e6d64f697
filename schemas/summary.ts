import { z } from "zod";
import { JsonObject, Name, ProviderFormat } from "./common.js";
import { Summary } from "./message.js";
import { Budget, Summarise } from "./settings.js";

export const SummaryChange = Summary.extend({
  basedOn: z
    .string()
    .optional()
    .describe(
      "From a summary request. A conflict if the summary, or a message that it covered, has changed.",
    ),
}).meta({ id: "SummaryChange" });

export const SummaryAsk = z
  .strictObject({
    format: ProviderFormat,
    model: Name,
    throughSeq: z
      .int()
      .min(0)
      .optional()
      .describe("How far to reach, if that fits. To the end of what the latest turn dropped unless given."),
    budget: Budget.optional().describe("For the call. `summaryTokens` is the length to ask for."),
    prompt: Summarise.shape.prompt,
    version: Name.optional().describe("Whose tools' views apply. `live` unless given."),
  })
  .meta({ id: "SummaryAsk" });

export const SummaryRequest = z
  .object({
    request: JsonObject.describe("The provider's body. The text of its reply is the new summary."),
    throughSeq: z.int().describe("The last message that it covers."),
    basedOn: z.string().describe("Opaque. Send it with the summary."),
  })
  .meta({ id: "SummaryRequest" });

export type SummaryChange = z.infer<typeof SummaryChange>;
export type SummaryAsk = z.infer<typeof SummaryAsk>;
export type SummaryRequest = z.infer<typeof SummaryRequest>;
