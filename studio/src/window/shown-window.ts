import type { Message } from "../../../schemas/message.js";
import type { Section, Turn } from "../../../schemas/turn.js";

/** A window with the text of its sections. */
export type ShownWindow = Turn & { readonly sections: readonly Section[] };

const MOVED_TO_CONTEXT = /^(render\.|doc\.|memory$|recall$|sys\.time$)/;

/** The sections by the part of the prompt that holds them. */
export function placeSections<S extends { id: string }>(sections: readonly S[], hasContext: boolean) {
  const inContext = (section: S): boolean => hasContext && MOVED_TO_CONTEXT.test(section.id);
  return {
    system: sections.filter((section) => section.id !== "user" && !inContext(section)),
    context: sections.filter(inContext),
    brief: sections.find((section) => section.id === "user"),
  };
}

export const hasContext = (window: Turn): boolean =>
  window.context !== undefined || window.receipt.spend.context > 0;

/** The messages that a step's request brought, in whichever shape they came. */
export function incomingOf(input: Readonly<Record<string, unknown>>): readonly object[] {
  const { messages, providerMessages } = input as {
    messages?: Message[];
    providerMessages?: { messages: object[] };
  };
  return [...(providerMessages?.messages ?? []), ...(messages ?? [])];
}
