import { z } from "zod";

export const Name = z.string().min(1);
export const Tokens = z.int().min(0);
export const Time = z.string().meta({ format: "date-time" });

/** Any JSON object, passed on as it is. A zod record would copy it and lose a `__proto__` key. */
export const JsonObject = z
  .unknown()
  .refine((value) => typeof value === "object" && value !== null && !Array.isArray(value), {
    error: "Expected a JSON object.",
  })
  .meta({ type: "object", additionalProperties: {} }) as z.ZodType<
  Readonly<Record<string, unknown>>,
  Readonly<Record<string, unknown>>
>;

export const ProviderFormat = z.enum(["openai-chat", "openai-responses", "anthropic", "gemini", "bedrock"]);

export const TurnParams = z.object({ id: Name.describe("The turn's id.") });
export const StepParams = TurnParams.extend({
  step: z.coerce.number().int().min(0).describe("0 is the opening."),
});
export const ResultParams = TurnParams.extend({
  handle: Name.describe("From a stub or a cut in one of the turn's windows."),
});

export const Warning = z
  .object({
    code: z.string(),
    message: z.string(),
    path: z.string().optional().describe("For a definition: a JSON Pointer into it."),
  })
  .meta({ id: "Warning", description: "Something that was accepted but is likely a mistake." });

export const PageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).optional().describe("Items a page. 50 unless given."),
  cursor: z.string().optional().describe("The `nextCursor` of the page before."),
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe("Null on the last page."),
  });
}

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe("What went wrong, and what to do."),
    defect: z.string().describe("The kind of refusal, such as `ambient-invalid`. More may be added."),
    issues: z
      .array(
        z
          .object({ path: z.string().describe("A JSON Pointer into the request."), message: z.string() })
          .meta({ id: "Issue" }),
      )
      .optional(),
    neededTokens: Tokens.optional().describe("For `window-overflow`: what the required parts need."),
    limitTokens: z.int().optional().describe("For `window-overflow`: what they may use."),
    largest: z
      .array(z.object({ id: z.string(), tokens: Tokens }).meta({ id: "Part" }))
      .optional()
      .describe("For `window-overflow`: the largest parts."),
    nearest: z.array(z.string()).optional().describe("For `not-found`: the nearest names."),
    limit: z.string().optional().describe("The name of the limit that was passed."),
  })
  .meta({ id: "Problem", description: "A defect, as an RFC 9457 problem document." });

export type Warning = z.infer<typeof Warning>;
export type PageQuery = z.infer<typeof PageQuery>;
export type Problem = z.infer<typeof Problem>;
export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}
