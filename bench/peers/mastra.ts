import { type ProcessLLMRequestArgs, TokenLimiterProcessor } from "@mastra/core/processors";
import type { Trimmer } from "../trimmers/trimmer.js";
import type { ChatMessage } from "../workload/chat.js";

type PromptMessage = ProcessLLMRequestArgs["prompt"][number];

function toMastra({
  role,
  content,
  tool_calls: calls = [],
  tool_call_id = "",
  name = "",
}: ChatMessage): PromptMessage {
  const text = content ?? "";
  if (role === "user") return { role, content: [{ type: "text", text }] };
  if (role === "tool") {
    const output = { type: "text" as const, value: text };
    return { role, content: [{ type: "tool-result", toolCallId: tool_call_id, toolName: name, output }] };
  }
  const parts = calls.map(({ id, function: call }) => ({
    type: "tool-call" as const,
    toolCallId: id,
    toolName: call.name,
    input: call.arguments,
  }));
  return { role: "assistant", content: text ? [{ type: "text", text }, ...parts] : parts };
}

/**
 * `TokenLimiterProcessor` at the hook that an agent calls before each model call. `contiguous` leaves no gaps,
 * as Mullion leaves none, and is faster than the default because it stops counting sooner.
 */
export const trimmer: Trimmer = ({ instructions, history, limitTokens, count }) => {
  const processor = new TokenLimiterProcessor({ limit: limitTokens, trimMode: "contiguous" });
  // It takes no tokenizer for a prompt: it estimates. Giving it one means replacing a private method.
  if (count) Object.assign(processor, { countTokens: count });
  const past: PromptMessage[] = [{ role: "system", content: instructions }, ...history.map(toMastra)];
  return async (brief) => {
    const prompt = [...past, toMastra({ role: "user", content: brief })];
    return (await processor.processLLMRequest({ prompt } as ProcessLLMRequestArgs))?.prompt ?? prompt;
  };
};
