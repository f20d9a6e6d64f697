import type { ChatCall, ChatMessage } from "./chat.js";
import { corpus } from "./corpus.js";

export interface Size {
  readonly name: string;
  readonly windowTokens: number;
  /** More than the window holds. */
  readonly messages: number;
}

export const SMALL: Size = { name: "8k", windowTokens: 8_000, messages: 200 };
export const LARGE: Size = { name: "128k", windowTokens: 128_000, messages: 2_000 };

let marks = 0;

// The corpus is used many times over. A number in each text keeps any cache from noticing.
const mark = (): string => (marks++).toString(36);

function exchangeAt(place: number): readonly ChatMessage[] {
  return corpus.exchanges.at(place % corpus.exchanges.length) ?? [];
}

function markedCall({ id, type, function: call }: ChatCall, suffix: string): ChatCall {
  const args = JSON.stringify({ ...(JSON.parse(call.arguments) as object), ref: mark() });
  return { id: id + suffix, type, function: { name: call.name, arguments: args } };
}

/** An exchange of the corpus, in which no text has been seen before. */
export function newExchange(place: number): ChatMessage[] {
  const suffix = `_${mark()}`;
  return exchangeAt(place).map((message) => ({
    ...message,
    content: message.content && `${message.content} #${mark()}`,
    tool_calls: message.tool_calls?.map((call) => markedCall(call, suffix)),
    tool_call_id: message.tool_call_id && message.tool_call_id + suffix,
  }));
}

const EXCHANGES_APART = 37;

/** Conversations of one `variant` end in the same exchanges, however long they are. */
export function newConversation(length: number, variant = 0): ChatMessage[] {
  const newestFirst: ChatMessage[] = [];
  for (let place = variant * EXCHANGES_APART; newestFirst.length < length; place--) {
    newestFirst.push(...newExchange(place).reverse());
  }
  return newestFirst.slice(0, length).reverse();
}

let briefs = 0;

/** A user message of the corpus that no other request has had. */
export function newBrief(): string {
  return `${exchangeAt(briefs++)[0]?.content} #${mark()}`;
}
