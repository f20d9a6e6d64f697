import { z } from "zod";
import { JsonObject, Name } from "./common.js";
import { ToolCall } from "./message.js";
import { Usage } from "./turn.js";

export const StudioModel = z
  .object({
    available: z.boolean().describe("Whether the server was given `--model-url`."),
    name: z.string().optional().describe("The model that is asked. Absent where each turn names its own."),
  })
  .meta({
    id: "StudioModel",
    description: "The endpoint that Studio may ask. Its URL and key are not told.",
  });

export const ModelQuestion = z
  .strictObject({
    turn: Name.describe("A recorded turn. Its latest window must be in `openai-chat` format."),
  })
  .meta({ id: "ModelQuestion" });

export const ModelAnswer = z
  .object({
    step: z.int().describe("The step whose window was sent; 0 is the opening."),
    content: z.string(),
    toolCalls: z.array(ToolCall),
    message: JsonObject.describe("As the endpoint wrote it, to send on in `providerMessages`."),
    finishReason: z.string().optional().describe("Why the model stopped, such as `length`."),
    usage: Usage.optional().describe("Absent where the turn was counted for another model."),
  })
  .meta({
    id: "ModelAnswer",
    description: "What the model said. It is recorded, and given again for the same window.",
  });

export type StudioModel = z.infer<typeof StudioModel>;
export type ModelAnswer = z.infer<typeof ModelAnswer>;
