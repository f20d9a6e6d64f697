import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../schemas/message.js";

/** A brief, what each step adds, and what the finish does. */
export interface ScriptedTurn {
  readonly brief: string;
  readonly steps: readonly Message[][];
  readonly finish: Message[];
}

export const PROMPT = "You are a coding agent. Read, edit and run the project's code until the task is done.";

export function readSession(dataDir: string): Message[] {
  return JSON.parse(readFileSync(join(dataDir, "conversations/coding.json"), "utf8")) as Message[];
}

/** With `oneTurn`, every user message but the first arrives in a step. */
export function scriptOf(messages: readonly Message[], oneTurn: boolean): ScriptedTurn[] {
  const turns: { brief: string; steps: Message[][]; finish: Message[] }[] = [];
  for (const [at, message] of messages.entries()) {
    const turn = turns.at(-1);
    if (!turn || (message.role === "user" && !oneTurn)) {
      turns.push({ brief: message.content ?? "", steps: [], finish: [] });
      continue;
    }
    turn.finish.push(message);
    if (message.role === "tool" && messages[at + 1]?.role !== "tool") turn.steps.push(turn.finish.splice(0));
  }
  return turns;
}

export function textBytesOf(messages: readonly Message[]): number {
  const texts = messages.flatMap(({ content, toolCalls = [] }) => [
    content ?? "",
    ...toolCalls.map((call) => call.arguments),
  ]);
  return Buffer.byteLength(texts.join(""));
}
