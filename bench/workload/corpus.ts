import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ChatMessage, Corpus } from "./chat.js";
import { generateCorpus } from "./generated.js";

interface Recording {
  readonly policy: string;
  readonly conversations: readonly (ChatMessage[] | { readonly messages: ChatMessage[] })[];
}

const folder = fileURLToPath(new URL("../../../shared/data/conversations/", import.meta.url));

function readCorpus(): Corpus {
  const read = (name: string) => JSON.parse(readFileSync(`${folder}${name}.json`, "utf8")) as Recording;
  const [airline, retail] = [read("airline"), read("retail")];
  const exchanges = [...airline.conversations, ...retail.conversations]
    .flatMap((conversation) => exchangesOf("messages" in conversation ? conversation.messages : conversation))
    .filter(isFinished);
  return { source: "tau-bench and tau2-bench conversations", instructions: airline.policy, exchanges };
}

function exchangesOf(messages: readonly ChatMessage[]): ChatMessage[][] {
  const exchanges: ChatMessage[][] = [];
  for (const message of messages) {
    if (message.role === "user") exchanges.push([]);
    exchanges.at(-1)?.push(message);
  }
  return exchanges;
}

function isFinished(exchange: readonly ChatMessage[]): boolean {
  const last = exchange.at(-1);
  return last?.role === "assistant" && !last.tool_calls;
}

export const corpus: Corpus = existsSync(folder) ? readCorpus() : generateCorpus();
