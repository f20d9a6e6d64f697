import type { Exchange, Shown } from "./exchange.js";
import type { Message, ToolCall } from "./message.js";
import type { Repair } from "./receipt.js";

const OUTCOME_UNKNOWN =
  "Outcome unknown: no result was recorded. This call may or may not have taken effect.";

interface Slot {
  readonly call: ToolCall;
  readonly seq: number;
  result?: Shown;
}

/**
 * Gives each call one result, right after it and in call order. A result that answers no call is left out or,
 * with `unseenCalls`, left where it is.
 */
export function pairCalls({ firstSeq, messages }: Exchange, repairs: Repair[], unseenCalls = false): Shown[] {
  if (messages.every(({ role, toolCalls }) => role !== "tool" && !toolCalls))
    return messages.map((message, index) => ({ seq: firstSeq + index, message }));

  const turns: { shown: Shown; slots: Slot[] }[] = [];
  const waiting = new WaitingCalls();

  messages.forEach((message, index) => {
    const seq = firstSeq + index;
    if (message.role !== "tool") {
      const slots = (message.toolCalls ?? []).map((call): Slot => ({ call, seq }));
      turns.push({ shown: { seq, message }, slots });
      waiting.add(slots);
      return;
    }
    const slot = waiting.answeredBy(message);
    if (slot) slot.result = { seq, message };
    else if (unseenCalls) turns.push({ shown: { seq, message }, slots: [] });
    else
      repairs.push({
        code: "result-stray",
        message: "A tool result answers no call, and was left out.",
        seq,
      });
  });

  const paired: Shown[] = [];
  for (const { shown, slots } of turns) {
    paired.push(shown);
    slots.forEach((slot, n) => paired.push(resultOf(slot, n, repairs)));
  }
  return paired;
}

function resultOf({ call, seq, result }: Slot, position: number, repairs: Repair[]): Shown {
  if (!result) {
    const message = `A call to ${JSON.stringify(call.name)} has no result, so the window says its outcome is unknown.`;
    repairs.push({ code: "call-interrupted", message, seq });
    return { seq, message: { role: "tool", content: OUTCOME_UNKNOWN, toolCallId: call.id } };
  }
  if (result.seq > seq + position + 1) {
    repairs.push({
      code: "result-moved",
      message: "A tool result was moved up to its call.",
      seq: result.seq,
    });
  }
  if (result.message.toolCallId === call.id) return result;
  return { seq: result.seq, message: { ...result.message, toolCallId: call.id } };
}

/** Calls that have no result yet. A result answers the latest message that it can, and its first such call. */
class WaitingCalls {
  private readonly stacks = new Map<string, Slot[]>();

  add(slots: readonly Slot[]): void {
    for (const slot of slots.toReversed()) {
      const { id, name } = slot.call;
      for (const key of [
        keyOf(id, name),
        keyOf(id, undefined),
        keyOf(undefined, name),
        keyOf(undefined, undefined),
      ]) {
        const stack = this.stacks.get(key);
        if (stack) stack.push(slot);
        else this.stacks.set(key, [slot]);
      }
    }
  }

  answeredBy({ toolCallId, name }: Message): Slot | undefined {
    const exact = this.take(keyOf(toolCallId, name));
    return exact ?? (toolCallId === undefined ? undefined : this.take(keyOf(toolCallId, undefined)));
  }

  private take(key: string): Slot | undefined {
    const stack = this.stacks.get(key);
    let slot = stack?.pop();
    while (slot?.result) slot = stack?.pop();
    return slot;
  }
}

function keyOf(id: string | undefined, name: string | undefined): string {
  return `${id?.length} ${name?.length} ${id}${name}`;
}

/** Paired messages, each result with the call that it answers. */
export function withAnswered(paired: readonly Shown[]): [Shown, ToolCall | undefined][] {
  let calls: Iterator<ToolCall, undefined> | undefined;
  return paired.map((shown) => {
    if (shown.message.role === "tool") return [shown, calls?.next().value];
    calls = shown.message.toolCalls?.values();
    return [shown, undefined];
  });
}

/**
 * Where an exchange can be parted: the `seq` of each message with which the assistant takes the word, unless a
 * result after it answers a call before it.
 */
export function roundStarts(exchange: Exchange): number[] {
  const starts: number[] = [];
  let [reached, before] = [0, "assistant"];
  for (const { seq, message } of pairCalls(exchange, [])) {
    if (message.role === "assistant" && before !== "assistant" && seq > reached) starts.push(seq);
    [reached, before] = [Math.max(reached, seq), message.role];
  }
  return starts;
}
