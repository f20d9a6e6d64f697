import type { Message } from "../../core/message.js";
import { quote } from "../quote.js";
import type { Report } from "./report.js";

/** A call or a result told as plain conversation, for a provider that takes neither unless tools are offered. */
export function callsAsText(message: Message, report: Report): Message {
  const { role, content, name = "", toolCalls = [], attachments } = message;
  if (role !== "tool" && toolCalls.length === 0) return message;
  report("calls-as-text", "No tool is offered, so the provider takes calls and results only as text.");

  if (role === "tool") {
    const heading = `[${message.isError ? "Error from" : "Result of"} tool ${quote(name)}]`;
    return { role: "user", content: `${heading}\n${content}`, attachments };
  }
  if (message.reasoning) report("reasoning-omitted", "Reasoning is left out with the calls that it signed.");
  const calls = toolCalls.map((call) => `[Called tool ${quote(call.name)}]\n${call.arguments}`);
  return { role, content: [content, ...calls].filter(Boolean).join("\n\n"), name: message.name, attachments };
}
