import { figure } from "../../core/defect.js";
import { type Exchange, lastSeqOf, type Shown, type ShownExchange } from "../../core/exchange.js";
import { wellFormed } from "../../core/well-formed.js";
import type { Stubs } from "./stubs.js";

/**
 * An exchange without its oldest rounds, `left`. One note stands for them, and after it the last thing that the
 * user said among them, since that may be the task in hand.
 */
export function leaveOut({ shown, repairs }: ShownExchange, left: Exchange, stubs: Stubs): ShownExchange {
  const { firstSeq: seq, messages } = left;
  const throughSeq = lastSeqOf(left);
  const calls = messages.reduce((sum, { toolCalls }) => sum + (toolCalls?.length ?? 0), 0);
  const size = `${figure(messages.length)} messages with ${figure(calls)} tool calls`;
  const content = `[left out here: ${size}${stubs.handle({ of: "messages", seq, throughSeq }, proofOf(left))}]`;
  const note: Shown[] = [{ seq, message: { role: "user", content }, isNote: true }];
  const said = messages.findLastIndex(({ role }) => role === "user");
  if (messages[said]) note.push({ seq: seq + said, message: wellFormed(messages[said]) });

  const message = `${size}, through seq ${throughSeq}, were left out to fit the window.`;
  return {
    shown: [
      ...shown.filter((item) => item.seq < seq),
      ...note,
      ...shown.filter((item) => item.seq > throughSeq),
    ],
    repairs: [
      ...repairs.filter((each) => (each.seq ?? 0) < seq || (each.seq ?? 0) > throughSeq),
      { code: "calls-left-out", message, seq },
    ],
  };
}

/** What the handle of these messages is checked against. */
export function proofOf({ messages: [first] }: Exchange): string {
  return JSON.stringify([first?.content, first?.toolCalls?.[0]?.id]);
}
