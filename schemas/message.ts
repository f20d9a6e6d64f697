import { z } from "zod";
import { JsonObject, Name, ProviderFormat, Time, Tokens } from "./common.js";

export const ToolCall = z
  .strictObject({
    id: z.string(),
    name: Name,
    arguments: z.string().describe("The text that the model wrote, even where it is broken JSON."),
  })
  .meta({ id: "ToolCall" });

export const Attachment = z
  .strictObject({
    kind: z.enum(["image", "file"]),
    mediaType: z.string().optional(),
    data: z.string().optional().describe("The content, in base64."),
    url: z.string().optional().describe("Passed on and never fetched."),
    fileId: z.string().optional().describe("An upload that `provider` holds."),
    provider: z.string().optional().describe("The format whose provider holds `fileId`."),
    name: z.string().optional(),
    detail: z.string().optional().describe("How closely the model should look, where it can be told."),
    tokens: Tokens.optional().describe("What it costs, where you know better than the estimate."),
  })
  .refine((a) => [a.data, a.url, a.fileId].filter((source) => source !== undefined).length === 1, {
    error: "Give exactly one of data, url and fileId.",
  })
  .meta({ id: "Attachment", description: "An image or a file." });

export const Reasoning = z
  .strictObject({
    provider: Name.describe("The format whose provider made it. No other is sent it."),
    blocks: z.array(JsonObject).optional(),
  })
  .meta({ id: "Reasoning", description: "Reasoning blocks and signatures. Treat them as opaque." });

export const messageFields = {
  role: z.enum(["user", "assistant", "tool"]),
  content: z.string().optional().describe("Empty unless given."),
  name: z.string().optional().describe("The speaker's name, or the tool's."),
  toolCalls: z.array(ToolCall).optional().describe("On an assistant message."),
  toolCallId: z.string().optional().describe("On a tool message: the call that it answers."),
  isError: z.boolean().optional().describe("On a tool message: the tool failed."),
  attachments: z.array(Attachment).optional(),
  reasoning: Reasoning.optional(),
  createdAt: Time.optional().describe(
    "When it was said. One that is stored without it gets the time of storing.",
  ),
  turn: z.string().optional().describe("On a stored message: the turn that added it. Ignored when sent."),
};

export const Message = z
  .strictObject({
    ...messageFields,
    seq: z.int().optional().describe("Ignored, so that a stored message can be sent back."),
  })
  .meta({ id: "Message" });

export const ProviderMessages = z
  .strictObject({ format: ProviderFormat, messages: z.array(JsonObject) })
  .meta({
    id: "ProviderMessages",
    description: "Messages in a provider's own shape, as its SDK gives them.",
  });

/** The two ways in which messages come in. Given both, the provider's come first. */
export const incomingFields = {
  messages: z.array(Message).optional(),
  providerMessages: ProviderMessages.optional(),
};

export const Summary = z
  .strictObject({
    text: z.string(),
    throughSeq: z.int().min(0).describe("It stands in for the messages up to this one. The first is 1."),
  })
  .meta({ id: "Summary" });

export type Message = z.infer<typeof Message>;
export type ProviderMessages = z.infer<typeof ProviderMessages>;
export type Summary = z.infer<typeof Summary>;
