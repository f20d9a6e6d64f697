import type { TurnHead } from "../../store/store.js";
import type { Reply } from "../../window/write/write.js";
import type { Runtime } from "../runtime.js";
import { tallyOpening } from "./tally-turn.js";

const MOST_TURNS = 4096;
const LONGEST_BRIEF = 2000;

/** Leaves a recorded opening's tally for the next batch, which then need not read the turn back. */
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
  newTallies.set(head.id, tallyOpening(head, window, brief));
}
