import { useEffect, useRef } from "react";
import type { Page } from "../../../../schemas/common.js";
import type { Message } from "../../../../schemas/message.js";
import type { ModelAnswer } from "../../../../schemas/studio.js";
import type { RecordedTurn, TurnItem } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useAction } from "../../api/use-action.js";
import { useLoad } from "../../api/use-load.js";

type ToolCall = ModelAnswer["toolCalls"][number];

const LATEST_TURNS = 10;

/** The calls that a person must answer. Mullion answers its built-ins, and a deliverable ends the turn. */
function callsAwaited({ tools }: Pick<RecordedTurn, "tools">, calls: readonly ToolCall[]): ToolCall[] {
  return calls.filter(({ name }) => !tools.some((tool) => tool.builtin && tool.name === name));
}

const endsTurn = (calls: readonly ToolCall[]): boolean =>
  calls.length === 0 || calls.some(({ name }) => name === "submit_deliverable");

/** The model's whole reply to a turn's latest window, where it has given one and the turn has not gone on. */
export function replyPending({ modelCalls, steps, finish }: RecordedTurn): Message | undefined {
  const call = modelCalls?.findLast(({ step, ending }) => step === steps.length && ending === "complete");
  return finish ? undefined : call?.messages.at(-1);
}

/** The calls of that reply for which results must be typed. */
export function resultsWanted(turn: RecordedTurn): ToolCall[] {
  const calls = replyPending(turn)?.toolCalls ?? [];
  return endsTurn(calls) ? [] : callsAwaited(turn, calls);
}

async function readTurns(app: string, session: string, signal: AbortSignal): Promise<RecordedTurn[]> {
  const list = withQuery("/turns", { app, session, limit: LATEST_TURNS });
  const { items } = await send<Page<TurnItem>>("GET", list, { signal });
  return Promise.all(
    items.toReversed().map(({ id }) => send<RecordedTurn>("GET", path`/turns/${id}`, { signal })),
  );
}

/** Results that a person typed, for the model's reply to the window of `step`. */
export interface Results {
  readonly step: number;
  readonly messages: readonly Message[];
}

const MOST_STEPS_UNATTENDED = 10;

/**
 * Plays the app's part until the turn is finished or a person must give results. It may be run again after any
 * failure: the server asks the model once for a window, and takes each step and the finish once.
 */
async function advance(
  turn: Pick<RecordedTurn, "id" | "tools">,
  results: Results | undefined,
  signal: AbortSignal,
  onStep: () => void,
): Promise<void> {
  for (let steps = 0; steps < MOST_STEPS_UNATTENDED; steps++) {
    const { step, message, usage, toolCalls } = await send<ModelAnswer>("POST", "/studio/model/answers", {
      body: { turn: turn.id },
      signal,
    });
    // The model's own message goes back as it came, so that nothing in it is lost.
    const reply = { providerMessages: { format: "openai-chat", messages: [message] }, usage };
    const idempotencyKey = `studio-${turn.id}-${step}`;
    if (endsTurn(toolCalls))
      return send("POST", path`/turns/${turn.id}/finish`, { body: reply, idempotencyKey });
    const messages = results?.step === step ? results.messages : undefined;
    if (!messages && callsAwaited(turn, toolCalls).length > 0) return;
    await send("POST", path`/turns/${turn.id}/steps`, {
      body: { ...reply, messages, afterStep: step },
      idempotencyKey,
    });
    onStep();
  }
}

/** A session's latest turns, oldest first. All of it is read from the record, so a reload loses nothing. */
export function useConversation(app: string, session: string | undefined, onRecorded: () => void) {
  const turns = useLoad(session, (signal) => readTurns(app, session!, signal));
  const action = useAction();
  const call = useRef<AbortController>();
  useEffect(() => () => call.current?.abort(), []);

  function reload(): void {
    turns.reload();
    onRecorded();
  }

  return {
    turns,
    action,
    cancel: (): void => call.current?.abort(),
    goOn: (turn: Pick<RecordedTurn, "id" | "tools">, results?: Results): void =>
      action.run(async () => {
        const { signal } = (call.current = new AbortController());
        turns.reload();
        try {
          await advance(turn, results, signal, reload);
        } catch (error) {
          if (!signal.aborted) throw error;
        } finally {
          reload();
        }
      }),
  };
}

export type Conversation = ReturnType<typeof useConversation>;
