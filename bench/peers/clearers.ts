import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { type ModelMessage, pruneMessages } from "ai";
import { ClearToolUsesEdit } from "langchain";
import type { Message } from "../../schemas/message.js";
import type { MakeClearer } from "../folding/peer.js";

const KEEP_CALLS = 5;
// LangChain's own default is 100,000 tokens, which is this share of a 128,000-token window's limit.
const TRIGGER_SHARE = 0.8;

/** `ClearToolUsesEdit`, clearing arguments too. What it has cleared stays cleared. */
const langchain: MakeClearer = (limitTokens, count) => {
  const edit = new ClearToolUsesEdit({
    trigger: { tokens: Math.floor(limitTokens * TRIGGER_SHARE) },
    keep: { messages: KEEP_CALLS },
    clearToolInputs: true,
  });
  const messages: BaseMessage[] = [];
  const counts = new WeakMap<BaseMessage, number>();
  const back = (message: BaseMessage): Message => {
    const content = message.content as string;
    if (ToolMessage.isInstance(message)) return { role: "tool", content, toolCallId: message.tool_call_id };
    if (!AIMessage.isInstance(message)) return { role: "user", content };
    const toolCalls = message.tool_calls?.map(({ id = "", name, args }) => ({
      id,
      name,
      arguments: JSON.stringify(args),
    }));
    return { role: "assistant", content, toolCalls };
  };
  const countOnce = (message: BaseMessage): number =>
    counts.get(message) ?? (counts.set(message, count(back(message))), countOnce(message));
  return {
    add({ role, content: given, toolCalls = [], toolCallId = "" }) {
      const content = given ?? "";
      const calls = toolCalls.map(({ id, name, arguments: json }) => ({ id, name, args: JSON.parse(json) }));
      if (role === "user") messages.push(new HumanMessage(content));
      else if (role === "tool") messages.push(new ToolMessage({ content, tool_call_id: toolCallId }));
      else messages.push(new AIMessage({ content, tool_calls: calls }));
    },
    async prompt() {
      const countTokens = (all: BaseMessage[]) => all.reduce((sum, message) => sum + countOnce(message), 0);
      await edit.apply({ messages, countTokens, model: undefined as never });
      return messages.map(back);
    },
  };
};

/** `pruneMessages`, which removes calls and results from all but the last ten messages: five calls. */
const aiSdk: MakeClearer = () => {
  const messages: ModelMessage[] = [];
  const back = ({ role, content }: ModelMessage): Message[] => {
    if (typeof content === "string") return [{ role: "user", content }];
    const parts = content as {
      type: string;
      text?: string;
      toolCallId: string;
      toolName: string;
      input?: string;
      output?: { value: string };
    }[];
    if (role === "tool")
      return parts.map(({ toolCallId, output }) => ({ role, content: output?.value, toolCallId }));
    const calls = parts.filter(({ type }) => type === "tool-call");
    const toolCalls = calls.map(({ toolCallId: id, toolName: name, input = "" }) => ({
      id,
      name,
      arguments: input,
    }));
    return [{ role: "assistant", content: parts.map(({ text = "" }) => text).join(""), toolCalls }];
  };
  return {
    add({ role, content: given, toolCalls = [], toolCallId = "" }) {
      const text = given ?? "";
      const calls = toolCalls.map(
        ({ id, name, arguments: input }) =>
          ({ type: "tool-call", toolCallId: id, toolName: name, input }) as const,
      );
      if (role === "user") messages.push({ role, content: text });
      else if (role === "assistant")
        messages.push({ role, content: [...(text ? [{ type: "text", text } as const] : []), ...calls] });
      else
        messages.push({
          role,
          content: [{ type: "tool-result", toolCallId, toolName: "", output: { type: "text", value: text } }],
        });
    },
    prompt: async () =>
      pruneMessages({ messages, toolCalls: `before-last-${2 * KEEP_CALLS}-messages` }).flatMap(back),
  };
};

export const CLEARERS = { "LangChain ClearToolUsesEdit": langchain, "AI SDK pruneMessages": aiSdk };
