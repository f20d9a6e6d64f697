import { z } from "zod";
import { JsonObject, Name } from "./common.js";

export const ToolChoice = z
  .strictObject({
    mode: z.enum(["auto", "none", "required", "tool"]),
    name: Name.optional().describe("With mode `tool`: the tool that the model must call."),
  })
  .refine(({ mode, name }) => (mode === "tool") === (name !== undefined), {
    error: 'Give a name with mode "tool", and with no other mode.',
    path: ["name"],
  })
  .meta({ id: "ToolChoice", description: "`required` and `tool` bind one window, not the steps after it." });

const PROMPT = "Mullion writes the prompt. Use the agent's prompt, the brief and the history.";
const TOOLS = "Mullion writes the tools. Use tools, or providerTools for the provider's own.";
const MODEL = "Use the setting model.";
const CAP = "Use budget.outputTokens, which the fit keeps free.";
const HELD = "It adds a prompt that Mullion can neither count nor record. Use a session or history.";

/** Body fields that are passed on, but for those that Mullion writes. A key is a path, joined by dots. */
function fieldsBut(refused: Readonly<Record<string, string>>) {
  return JsonObject.superRefine((fields, context) => {
    for (const [key, message] of Object.entries(refused)) {
      const path = key.split(".");
      const value = path.reduce<unknown>(
        (at, step) => (at as Record<string, unknown> | null)?.[step],
        fields,
      );
      if (value !== undefined) context.addIssue({ code: "custom", path, message });
    }
  }).optional();
}

const MESSAGES_BODY = { model: MODEL, messages: PROMPT, tools: TOOLS, max_tokens: CAP };

export const BodyParameters = z
  .strictObject({
    "openai-chat": fieldsBut({ ...MESSAGES_BODY, functions: TOOLS, max_completion_tokens: CAP }),
    "openai-responses": fieldsBut({
      model: MODEL,
      input: PROMPT,
      instructions: PROMPT,
      prompt: PROMPT,
      previous_response_id: HELD,
      conversation: HELD,
      tools: TOOLS,
      max_output_tokens: CAP,
    }),
    anthropic: fieldsBut({ ...MESSAGES_BODY, system: PROMPT }),
    gemini: fieldsBut({
      model: MODEL,
      contents: PROMPT,
      systemInstruction: PROMPT,
      system_instruction: PROMPT,
      cachedContent: HELD,
      cached_content: HELD,
      tools: TOOLS,
      "generationConfig.maxOutputTokens": CAP,
      "generationConfig.max_output_tokens": CAP,
      generation_config: "Write it as generationConfig, so that it joins the output cap.",
    }),
    bedrock: fieldsBut({
      modelId: MODEL,
      messages: PROMPT,
      system: PROMPT,
      promptVariables: PROMPT,
      "toolConfig.tools": TOOLS,
      "inferenceConfig.maxTokens": CAP,
      "additionalModelRequestFields.system": PROMPT,
      "additionalModelRequestFields.messages": PROMPT,
      "additionalModelRequestFields.max_tokens": CAP,
    }),
  })
  .meta({ id: "BodyParameters", description: "By format: fields that are merged into the body." });

const tools = z.array(JsonObject).max(512).optional();

export const ProviderTools = z
  .strictObject({
    "openai-chat": tools,
    "openai-responses": tools,
    anthropic: tools,
    gemini: tools,
    bedrock: tools,
  })
  .meta({ id: "ProviderTools", description: "By format: the provider's own tools, sent as written." });

/** The settings that reach only a provider's body. */
export const bodySettingsFields = {
  toolChoice: ToolChoice.optional(),
  providerTools: ProviderTools.optional(),
  parameters: BodyParameters.optional(),
  cacheTtl: z.enum(["5m", "1h"]).optional().describe("How long a cache mark lasts, where there is a choice."),
};
