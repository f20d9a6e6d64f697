import type { Shown } from "./exchange.js";
import type { Repair } from "./receipt.js";

export interface CallId {
  readonly id: string;
  /** What it is called where its id is taken. */
  readonly second: string;
}

export function callIdsOf(shown: readonly Shown[]): CallId[] {
  return shown.flatMap(
    ({ seq, message }) =>
      message.toolCalls?.map(({ id }) => ({ id, second: `${id || "call"}_${seq}` })) ?? [],
  );
}

/**
 * Gives calls their ids in a window, oldest first. The first use of an id keeps it. A repeat takes its
 * message's `seq` as a suffix, so its name never depends on what comes after it.
 */
export class UniqueIds {
  private readonly taken = new Set([""]);

  /** The ids for these calls, or nothing where each keeps its own. */
  claim(calls: readonly CallId[]): string[] | undefined {
    let ids: string[] | undefined;
    for (let position = 0; position < calls.length; position++) {
      const { id, second } = calls[position] as CallId;
      let unique = id;
      if (this.taken.has(unique)) {
        unique = second;
        while (this.taken.has(unique)) unique += `_${position}`;
        ids ??= calls.slice(0, position).map((call) => call.id);
      }
      this.taken.add(unique);
      ids?.push(unique);
    }
    return ids;
  }
}

export function renameCalls(paired: readonly Shown[], ids: readonly string[], repairs: Repair[]): Shown[] {
  let [called, answered] = [0, 0];
  return paired.map((shown) => {
    const { seq, message } = shown;
    // Results stand in the order of their calls.
    if (message.role === "tool" && answered < called)
      return { seq, message: { ...message, toolCallId: ids[answered++] } };
    if (!message.toolCalls) return shown;
    const toolCalls = message.toolCalls.map((call) => {
      const id = ids[called++] ?? call.id;
      if (id === call.id) return call;
      repairs.push({
        code: "call-id-repeated",
        message: "A repeated call id was renamed.",
        seq,
        from: call.id,
        to: id,
      });
      return { ...call, id };
    });
    return { seq, message: { ...message, toolCalls } };
  });
}
