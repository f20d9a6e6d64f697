import type { TurnHead } from "../../store/store.js";
import type { Reply } from "../../window/write/write.js";
import type { Runtime } from "../runtime.js";

const MOST_TURNS = 4096;
const LONGEST_BRIEF = 2000;

/** Leaves what a recorded opening's tally is made from for the next batch, which then need not read the turn back. */
export function leaveTally(
  { newTallies }: Runtime,
  head: TurnHead,
  reply: Reply,
  traceparent?: string,
): void {
  const { trace, sections } = reply.window;
  const brief = sections.find(({ kind }) => kind === "user")?.passage.text ?? "";
  if (newTallies.size === MOST_TURNS || brief.length > LONGEST_BRIEF) return;
  const window = { target: trace.target, receipt: reply.receipt, traceparent };
  newTallies.set(head.id, { head, window, brief });
}
