// How much of each question's evidence gets into a window, by Mullion and by two plain methods.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import MiniSearch from "minisearch";
import { stemOf } from "../../src/search/terms.js";
import type { Chat, Said } from "./sets.js";
import type { Mullion } from "./speed.js";

/** Gives the text that a window of so many tokens holds for a question. */
export type Method = (
  chat: Chat,
  subject: string,
  tokens: number,
) => Promise<(question: string) => Promise<string>>;

/** In per cent, as the mean over the questions. */
export async function shareFound(set: string, chats: readonly Chat[], tokens: number, method: Method) {
  let [found, asked] = [0, 0];
  for (const [n, chat] of chats.entries()) {
    const windowFor = await method(chat, `${set} ${n}`, tokens);
    for (const { question, evidence } of chat.questions) {
      const window = await windowFor(question);
      found += evidence.filter((text) => window.includes(text)).length / evidence.length;
      asked++;
    }
  }
  return (100 * found) / asked;
}

/** Each costs its text and a speaker's label, but no date. */
function linesOf({ sessions }: Chat) {
  const lineOf = ({ role, name, content }: Said) => `${role} "${name}": ${content}\n`;
  return sessions.flat().map((said, id) => ({ id, text: lineOf(said), tokens: countTokens(lineOf(said)) }));
}

export const newestFirst: Method = async (chat, _subject, tokens) => {
  const kept = linesOf(chat)
    .reverse()
    .filter((line) => (tokens -= line.tokens) >= 0);
  return async () => kept.map(({ text }) => text).join("");
};

/** MiniSearch with Mullion's stems and common words, taking the best that still fit. */
export const plainBm25: Method = async (chat, _subject, tokens) => {
  const lines = linesOf(chat);
  const index = new MiniSearch({ fields: ["text"], storeFields: ["text", "tokens"], processTerm: stemOf });
  index.addAll(lines);
  return async (question) => {
    let [window, left] = ["", tokens];
    for (const line of index.search(question)) {
      if (line.tokens > left) continue;
      window += line.text;
      left -= line.tokens;
    }
    return window;
  };
};

/** Imports a chat where its subject has nothing yet, and asks each question in a new session. */
export function recallBy(mullion: Mullion, settle?: () => Promise<void>): Method {
  return async ({ sessions }, subject, recallTokens) => {
    for (const [n, messages] of sessions.entries())
      await mullion.appendMessages(`${subject} ${n}`, { subject, messages: [...messages] });
    await settle?.();
    const now = sessions.at(-1)?.at(-1)?.createdAt;
    return async (brief) => {
      const turn = await mullion.turn({
        subject,
        session: "new",
        brief,
        now,
        budget: { recallTokens },
        dryRun: true,
      });
      return turn.sections?.find(({ id }) => id === "recall")?.text ?? "";
    };
  };
}
