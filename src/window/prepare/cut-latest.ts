import type { Pausable } from "../../base/pace.js";
import { lastSeqOf } from "../../core/exchange.js";
import { roundStarts } from "../../core/pairing.js";
import { REQUIRED, rowOf, SECTION_KINDS } from "../../core/section-kinds.js";
import { TRANSCRIPT } from "../../core/transcript.js";
import { shrink } from "../trim/shrink.js";
import type { ExchangeCut } from "../trim/trim.js";
import { pastForm } from "./history.js";
import { type PreparedMessages, type Stage, tryFit } from "./stage.js";
import { costOf } from "./turn.js";

// Where the prompt's start should hold, the cut leaves the rest of its room for the turn to grow into.
const SHARE_WHERE_HELD = 0.6;
// Its oldest calls are left out rather than cut what was said to less than this.
const FEWEST_TEXT_TOKENS = 64;
// Not even a note and a mark fit in less.
const SMALLEST_ROOM = 20;

/** How to cut the latest past exchange, where it would otherwise find no room. */
export function* cutLatest({
  stage,
  trims,
  past,
  turn,
}: PreparedMessages): Pausable<ExchangeCut | undefined> {
  const { inputs, renderer, waiting } = stage;
  const run = inputs.conversation.exchanges.at(-1);
  if (!run || past.exchanges.length === 0) return undefined;
  const all = "summary" in waiting ? { ...stage.candidates, ...waiting } : stage.candidates;
  const { priority } = SECTION_KINDS.conversation;
  const ahead = all.frozen
    ? all
    : { ...all, sections: all.sections.filter((each) => rowOf(each).priority < priority) };
  // Where only required sections come before it, the stage knows its room, and no fit need be tried.
  const isNext = !all.summary && ahead.sections.every((each) => rowOf(each).priority === REQUIRED);
  const { prices } = renderer;
  const costInWindow = (cost: number): number =>
    past.isTranscript ? prices.system(TRANSCRIPT.measure(cost).tokensBeforeBreak(prices.weigh) + 1) : cost;
  // A transcript also changes how the section before it ends, which twice its cost more than covers.
  const latest = costInWindow(costOf(past.exchanges.slice(-1))) * (past.isTranscript ? 2 : 1);
  if (isNext && latest + turn.cost <= stage.room) return undefined;
  const alone = tryFit(ahead, { ...past, exchanges: past.exchanges.slice(-1) }, turn.cost);
  if (!alone || alone.kept.length > 0 || alone.stoppedBy !== "window-limit") return undefined;

  const roomBeside = (candidates: Stage["candidates"]): number => {
    const { system = 0, context = 0 } =
      tryFit(candidates, { ...past, exchanges: [] }, turn.cost)?.spend ?? {};
    return all.limit - all.frame - turn.cost - system - context;
  };
  const most = roomBeside(ahead);
  if (most < SMALLEST_ROOM) return undefined;
  // It outranks memory and documents, but leaves them up to half of the room.
  const share = inputs.plan.layout.holdsStart || inputs.plan.settings.folding ? SHARE_WHERE_HELD : 1;
  const fair = Math.floor(Math.max(roomBeside(all), most / 2) * share);

  const oversized = {
    range: { firstSeq: run.firstSeq, throughSeq: lastSeqOf(run) },
    roundStarts: roundStarts(run),
    floor: { dataTokens: 0, textTokens: FEWEST_TEXT_TOKENS },
    *costWith(cut: ExchangeCut): Pausable<number> {
      const form = pastForm(stage, { ...trims.past, cut });
      return costInWindow((run.known(form) ?? (yield* run.render(form))).cost);
    },
  };
  for (const room of new Set([fair, most])) {
    const { cut, fits } = yield* shrink(oversized, room);
    if (fits) return cut;
  }
  return undefined;
}
