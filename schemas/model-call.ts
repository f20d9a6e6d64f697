import { z } from "zod";
import { Time } from "./common.js";
import { Message } from "./message.js";
import { Usage } from "./usage.js";

export const ModelCall = z
  .object({
    step: z.int().describe("The step whose window was sent; 0 is the opening."),
    ending: z
      .string()
      .describe(
        "`complete`, `refused`, `failed`, `unreachable`, `stalled`, `broken`, `unreadable`, `client-left` or " +
          "`shutdown`. More may be added.",
      ),
    status: z.int().optional().describe("The upstream's, where it answered."),
    finishReason: z.string().optional().describe("Why the model stopped, in its provider's words."),
    detail: z.string().optional().describe("What went wrong, or the start of the upstream's error."),
    messages: z.array(Message).describe("The reply, as far as it came."),
    usage: Usage.optional(),
    startedAt: Time,
    ms: z.int().describe("From then to its end."),
  })
  .meta({ id: "ModelCall", description: "One sending of a window to a model, by the gateway or by Studio." });

export type ModelCall = z.infer<typeof ModelCall>;
