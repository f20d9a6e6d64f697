// The conversations and questions that recall is measured on.
import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export interface Said {
  readonly role: "user" | "assistant";
  readonly name?: string;
  readonly createdAt?: string;
  readonly content: string;
}

export interface Chat {
  readonly sessions: readonly (readonly Said[])[];
  /** Each with the texts that answer it. */
  readonly questions: readonly { readonly question: string; readonly evidence: readonly string[] }[];
}

interface Labelled {
  readonly sessions: Said[][];
  readonly questions: { question: string; evidence: [session: number, index: number][] }[];
}

export function locomo(dataDir: string): Chat[] {
  const chats: Labelled[] = JSON.parse(readFileSync(`${dataDir}/recall/locomo.json`, "utf8"));
  return chats.map(({ sessions, questions }) => ({
    sessions,
    questions: questions.map(({ question, evidence }) => ({
      question,
      evidence: evidence.map(([session, index]) => sessions[session]?.[index]?.content ?? ""),
    })),
  }));
}

const TOKENS_OF_A_CHAT = 100_000;
const TOKENS_OF_AN_ANSWER = 1000;

/**
 * The same chats with one in every `nth` of the assistant's messages made a thousand tokens long, as far as they
 * get in 100,000 tokens. The padding is paragraphs of the other chats, so it is on the same kinds of topic.
 */
export function withLongAnswers(chats: readonly Chat[], nth: number): Chat[] {
  return chats.map(({ sessions, questions }, own) => {
    const others = chats.flatMap((chat, n) =>
      n === own ? [] : chat.sessions.flat().map(({ content }) => content),
    );
    let [line, answers, tokens] = [0, 0, 0];
    function padded(said: Said): Said {
      if (said.role === "user" || ++answers % nth !== 0) return said;
      const paragraphs: string[] = [];
      for (let length = countTokens(said.content); length < TOKENS_OF_AN_ANSWER - 40;) {
        paragraphs.push([0, 1].map(() => others[line++ % others.length]).join(" "));
        length += countTokens(paragraphs.at(-1) ?? "");
      }
      return {
        ...said,
        content: paragraphs.toSpliced((answers * 7) % paragraphs.length, 0, said.content).join("\n\n"),
      };
    }
    const texts = new Set<string>();
    const kept = sessions.map((session) =>
      session.flatMap((said) => {
        if (tokens >= TOKENS_OF_A_CHAT) return [];
        const message = padded(said);
        tokens += countTokens(message.content);
        texts.add(said.content);
        return message;
      }),
    );
    return {
      sessions: kept.filter(({ length }) => length > 0),
      questions: questions.filter(({ evidence }) => evidence.every((text) => texts.has(text))),
    };
  });
}
