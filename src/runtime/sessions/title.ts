import type { Message } from "../../core/message.js";
import type { ListedSession } from "../../store/store.js";

// Up to 80 characters of the first line that has any.
const FIRST_WORDS = /\S.{0,79}/u;

export function firstWordsOf(text: string | undefined): string | undefined {
  return FIRST_WORDS.exec(text ?? "")?.[0].trimEnd();
}

export function firstWordsIn(messages: readonly Message[]): string | undefined {
  return firstWordsOf(messages.find(({ role, content }) => role === "user" && content !== "")?.content);
}

// The migration to format 3 kept more of a first message than a title shows.
export function titleOf({ title, firstWords }: ListedSession): string | undefined {
  return title ?? firstWordsOf(firstWords);
}
