import { useRef, useState } from "react";
import type { Message } from "../../../../schemas/message.js";
import type { ModelAnswer } from "../../../../schemas/studio.js";
import type { Turn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { type Action, useAction } from "../../api/use-action.js";

/** What the open turn waits for. */
type Waiting =
  | { readonly on: "model"; readonly turn: string }
  | { readonly on: "results"; readonly turn: string; readonly answer: ModelAnswer };

export interface Conversation {
  readonly messages: readonly Message[];
  readonly waiting?: Waiting;
  readonly action: Action;
  begin(turn: Turn, session: string): void;
  askAgain(): void;
  giveResults(results: readonly Message[]): void;
  clear(): void;
}

const wantsResults = ({ toolCalls }: ModelAnswer): boolean =>
  toolCalls.length > 0 && !toolCalls.some(({ name }) => name === "submit_deliverable");

/** The model's own message goes back as it came, so that nothing in it is lost. */
const replyFields = ({ message, usage }: ModelAnswer) => ({
  providerMessages: { format: "openai-chat", messages: [message] },
  usage,
});

/** Plays the app's part in a turn: asks the model, takes a step for each round of calls, and finishes. */
export function useConversation(onRecorded: (step: number) => void): Conversation {
  const [messages, setMessages] = useState<readonly Message[]>([]);
  const [waiting, setWaiting] = useState<Waiting>();
  const action = useAction();
  const lastSession = useRef<string>();
  const add = (...more: Message[]): void => setMessages((earlier) => [...earlier, ...more]);

  async function ask(turn: string): Promise<void> {
    setWaiting({ on: "model", turn });
    const answer = await send<ModelAnswer>("POST", "/studio/model/answers", { body: { turn } });
    add({ role: "assistant", content: answer.content, toolCalls: answer.toolCalls });
    if (wantsResults(answer)) return setWaiting({ on: "results", turn, answer });
    await send("POST", path`/turns/${turn}/finish`, { body: replyFields(answer) });
    setWaiting(undefined);
    onRecorded(answer.step);
  }

  async function step(turn: string, answer: ModelAnswer, results: readonly Message[]): Promise<void> {
    await send("POST", path`/turns/${turn}/steps`, {
      body: { ...replyFields(answer), messages: results, afterStep: answer.step },
    });
    add(...results);
    onRecorded(answer.step + 1);
    await ask(turn);
  }

  return {
    messages,
    waiting,
    action,
    begin(turn, session) {
      if (session !== lastSession.current) setMessages([]);
      lastSession.current = session;
      add({ role: "user", content: turn.brief });
      action.run(() => ask(turn.id));
    },
    askAgain: () => waiting && action.run(() => ask(waiting.turn)),
    giveResults: (results) =>
      waiting?.on === "results" && action.run(() => step(waiting.turn, waiting.answer, results)),
    clear() {
      setMessages([]);
      setWaiting(undefined);
    },
  };
}
