import type { Message } from "../../schemas/message.js";
import { PROMPT, type ScriptedTurn } from "./session.js";
import { Tally } from "./tally.js";

/** A library's way of clearing old tool results. It is told each message, and asked for each prompt. */
export interface Clearer {
  add(message: Message): void;
  prompt(): Promise<Message[]>;
}

export type MakeClearer = (limitTokens: number, count: (message: Message) => number) => Clearer;

/** Neither library fits a window, so what is still too long loses its oldest messages, up to an assistant's or a user's. */
export async function playPeer(
  script: readonly ScriptedTurn[],
  limitTokens: number,
  make: MakeClearer,
): Promise<Tally> {
  const tally = new Tally();
  const count = (message: Message): number => tally.count(JSON.stringify(asChat(message)));
  const clearer = make(limitTokens, count);
  async function call(added: readonly Message[]): Promise<void> {
    for (const message of added) clearer.add(message);
    const all = await clearer.prompt();
    let tokens = 0;
    let start = all.findLastIndex((message) => (tokens += count(message)) > limitTokens) + 1;
    while (all[start]?.role === "tool") start++;
    const kept = all.slice(start);
    tally.add(
      [{ role: "system", content: PROMPT }, ...kept.map(asChat)],
      kept.filter(({ role }) => role === "user").length,
    );
  }
  for (const { brief, steps, finish } of script) {
    await call([{ role: "user", content: brief }]);
    for (const messages of steps) await call(messages);
    for (const message of finish) clearer.add(message);
  }
  return tally;
}

function asChat({ role, content, toolCalls, toolCallId }: Message): object {
  const calls = toolCalls?.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  return { role, content, tool_calls: calls?.length ? calls : undefined, tool_call_id: toolCallId };
}
