import type { ShownExchange } from "./exchange.js";
import type { Message, ToolCall } from "./message.js";
import { withAnswered } from "./pairing.js";
import { Listing } from "./passage.js";
import { hang, quoted } from "./quoting.js";
import type { Repair } from "./receipt.js";

export const TRANSCRIPT = new Listing("conversation");

/**
 * An exchange as lines of the `conversation` section. Only a speaker's label starts a line, and all that a
 * message says is indented under it, so no message can pose as another speaker or close the section.
 */
export function transcribe(exchange: ShownExchange): { text: string; repairs: Repair[] } {
  const repairs = [...exchange.repairs];
  let text = "";
  const say = (label: string, words: string): void => {
    text += `${label}: ${hang(words)}\n`;
  };

  for (const [{ seq, message }, answers] of withAnswered(exchange.shown)) {
    const speaker = speakerOf(message, answers);
    if (message.content !== "" || !message.toolCalls?.length) say(speaker, message.content);
    for (const call of message.toolCalls ?? []) say(`${speaker} calls ${nameOf(call.name)}`, call.arguments);
    for (const { kind, name } of message.attachments ?? []) {
      say(`${speaker} attached`, `[${kind}${name ? ` ${quoted(name)}` : ""}, not shown]`);
      const why = 'A transcript cannot hold an attachment. Use conversation "messages" to pass it on.';
      repairs.push({ code: "attachment-omitted", message: why, seq });
    }
    if (message.reasoning) {
      repairs.push({ code: "reasoning-omitted", message: "A transcript holds no reasoning.", seq });
    }
  }
  return { text, repairs };
}

function speakerOf({ role, name, isError }: Message, answers: ToolCall | undefined): string {
  if (answers) return `tool ${nameOf(answers.name)}${isError ? " failed" : ""}`;
  return name ? `${role} ${quoted(name)}` : role;
}

function nameOf(tool: string): string {
  return /^[\w.-]+$/.test(tool) ? tool : quoted(tool);
}
