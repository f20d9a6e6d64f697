import type { ChatMessage } from "../workload/chat.js";
import { type Count, countMessage, countText } from "./count.js";
import type { Trimmer } from "./trimmer.js";

/** Stops at the first message that does not fit, and counts none older. Answers oldest first. */
export function takeNewest(newestFirst: Iterable<ChatMessage>, room: number, count: Count): ChatMessage[] {
  const kept: ChatMessage[] = [];
  for (const message of newestFirst) {
    room -= countMessage(message, count);
    if (room < 0) break;
    kept.push(message);
  }
  return kept.reverse();
}

export const trimmer: Trimmer = ({ instructions, history, limitTokens, count = countText }) => {
  const system: ChatMessage = { role: "system", content: instructions };
  const newestFirst = history.toReversed();
  return async (brief) => {
    const user: ChatMessage = { role: "user", content: brief };
    const room = limitTokens - countMessage(system, count) - countMessage(user, count);
    return [system, ...takeNewest(newestFirst, room, count), user];
  };
};
