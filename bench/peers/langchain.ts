import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
  trimMessages,
} from "@langchain/core/messages";
import { countText, TOKENS_PER_MESSAGE } from "../trimmers/count.js";
import type { Trimmer } from "../trimmers/trimmer.js";
import type { ChatMessage } from "../workload/chat.js";

function toLangChain({ role, content, tool_calls: calls = [], tool_call_id = "" }: ChatMessage): BaseMessage {
  if (role === "user") return new HumanMessage(content ?? "");
  if (role === "tool") return new ToolMessage({ content: content ?? "", tool_call_id });
  return new AIMessage({
    content: content ?? "",
    tool_calls: calls.map(({ id, function: call }) => ({
      id,
      name: call.name,
      args: JSON.parse(call.arguments),
    })),
  });
}

/** `trimMessages` as it is advised for a chat history: the last messages, from a human one, with the system message. */
export const trimmer: Trimmer = ({ instructions, history, limitTokens, count = countText }) => {
  const past = [new SystemMessage(instructions), ...history.map(toLangChain)];
  // It hands the counter the same calls many times over, and is not charged for serialising them again.
  const written = new WeakMap<object, string>();
  const textOf = (args: object) =>
    written.get(args) ?? written.set(args, JSON.stringify(args)).get(args) ?? "";

  function tokenCounter(messages: BaseMessage[]): number {
    let tokens = 0;
    for (const message of messages) {
      tokens += TOKENS_PER_MESSAGE + count(message.content as string);
      for (const { name, args } of (message as AIMessage).tool_calls ?? [])
        tokens += count(name) + count(textOf(args));
    }
    return tokens;
  }

  return (brief) =>
    trimMessages([...past, new HumanMessage(brief)], {
      maxTokens: limitTokens,
      tokenCounter,
      strategy: "last",
      startOn: "human",
      endOn: ["human", "tool"],
      includeSystem: true,
    });
};
