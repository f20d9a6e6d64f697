import type { Turn } from "../../../schemas/turn.js";
import { isObject, member, parseJson } from "../text/json.js";
import { showMessage } from "./shown-message.js";

/** The messages of a window before its brief, and after it. */
export interface SplitMessages {
  readonly past: readonly object[];
  readonly loop: readonly object[];
}

/** The messages of a body, but for the system text, which the sections show. */
function messagesIn({ request, requestJson }: Turn): object[] {
  const body = requestJson === undefined ? request : parseJson(requestJson);
  const messages = member(body, "messages") ?? member(body, "input") ?? member(body, "contents");
  if (!Array.isArray(messages)) return [];
  return messages.filter(isObject).filter(({ role }) => role !== "system" && role !== "developer");
}

/** A provider's body is one list. It is split at the brief, which is the last message of the opening's. */
function splitBody(turn: Turn, window: Turn): SplitMessages | undefined {
  const { text: opening } = showMessage(messagesIn(turn).at(-1) ?? {});
  const messages = messagesIn(window);
  const lastThat = (holds: (text: string) => boolean) =>
    messages.findLastIndex(
      (message) => member(message, "role") === "user" && holds(showMessage(message).text),
    );
  const same = lastThat((text) => text === opening);
  // A long loop may take room from the context that shares the brief's message.
  const at = same >= 0 ? same : lastThat((text) => text.endsWith(turn.brief ?? ""));
  if (at < 0) return undefined;
  // Where roles must alternate, the end of the past can share the brief's message.
  const shared = !opening.startsWith(turn.context || (turn.brief ?? ""));
  return { past: messages.slice(0, shared ? at + 1 : at), loop: messages.slice(at + 1) };
}

export function splitMessages(turn: Turn, window: Turn): SplitMessages {
  const forProvider = window.format !== undefined && window.format !== "messages";
  const split = forProvider ? splitBody(turn, window) : undefined;
  return (
    split ?? {
      past: window.history ?? messagesIn(window),
      loop: window.loop ?? [],
    }
  );
}
