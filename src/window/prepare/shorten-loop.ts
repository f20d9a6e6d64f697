import type { Pausable } from "../../base/pace.js";
import { shrink } from "../trim/shrink.js";
import type { Trim } from "../trim/trim.js";
import { advance } from "./folding.js";
import { thaw } from "./sections.js";
import { loopRoom, type PreparedMessages, type Stage } from "./stage.js";
import { renderTurn } from "./turn.js";

// A loop that has to be shortened is left this much of its room, so that the next steps only add to it.
const FULL_AFTER_SHORTENING = 0.64;
// Of that, the calls that are not folded may take this much. The rest is for the older ones.
const UNFOLDED_SHARE = 0.7;
// Frozen sections give way where they leave the loop less than the first of these, and then leave it the second.
const LOOP_SHARE = { least: 1 / 4, afterThaw: 1 / 2 };

/** How to show a loop that is too long even with its old calls folded. Nothing, where it is not. */
export function* shortenLoop({
  stage,
  trims,
  turn,
}: PreparedMessages): Pausable<{ stage: Stage; trim: Trim } | undefined> {
  const { loop } = stage.inputs;
  const room = loopRoom(stage);
  if (turn.cost <= room || loop.rounds.length === 0) return undefined;

  const thawed = yield* thaw(stage);
  const tries: [Stage, number][] = [];
  if (!thawed || stage.room >= thawed.room * LOOP_SHARE.least)
    tries.push([stage, room * FULL_AFTER_SHORTENING], [stage, stage.room]);
  if (thawed) tries.push([thawed, thawed.room * LOOP_SHARE.afterThaw], [thawed, thawed.room]);

  let least: { stage: Stage; trim: Trim } | undefined;
  for (const [within, tokens] of tries) {
    const { trim, fits } =
      turn.cost <= tokens ? { trim: trims.loop, fits: true } : yield* holdTo(within, trims.loop, tokens);
    least = { stage: within, trim };
    if (!fits) continue;
    if (within === stage) return least;
    // What the loop does not need yet is kept free, or the sections would have to change again at the next step.
    const spare = Math.max(0, within.room * LOOP_SHARE.afterThaw - (yield* renderTurn(within, trim)).cost);
    return {
      stage: {
        ...within,
        candidates: { ...within.candidates, limit: within.candidates.limit - Math.floor(spare) },
      },
      trim,
    };
  }
  return least;
}

function* holdTo(stage: Stage, given: Trim, room: number): Pausable<{ trim: Trim; fits: boolean }> {
  const { loop } = stage.inputs;
  const rounds = loop.rounds.filter(({ firstSeq }) => firstSeq >= (given.cut?.leaveOutBefore ?? 0));
  const range = {
    firstSeq: loop.firstSeq,
    throughSeq: loop.endSeq - 1,
    leaveOutBefore: given.cut?.leaveOutBefore,
  };

  // Where the newest calls alone are too large, fewer of them are kept, so that the very newest stay whole.
  const [, ...rendered] = (yield* renderTurn(stage, { ...given, cut: range })).runs;
  let unfolded = 0;
  const tooOld = rendered.findLastIndex(({ cost }) => (unfolded += cost) > room * UNFOLDED_SHARE);
  const firstKept = tooOld < 0 ? undefined : rounds[Math.min(tooOld + 1, rounds.length - 1)];
  const trim = advance(given, { foldAllBefore: firstKept?.firstSeq });
  const calls = rendered.at(-1)?.callIds.length ?? 0;

  const ceiling = { textTokens: Math.floor(room / 4) };
  const dataTokens =
    tooOld === rendered.length - 1 ? Math.floor((room * UNFOLDED_SHARE) / (calls + 1)) : undefined;
  const { cut, fits } = yield* shrink(
    {
      range,
      roundStarts: rounds.map(({ firstSeq }) => firstSeq),
      floor: { ...ceiling, dataTokens },
      ceiling,
      *costWith(candidate) {
        return (yield* renderTurn(stage, { ...trim, cut: candidate })).cost;
      },
    },
    Math.floor(room),
  );
  return { trim: { ...trim, cut }, fits };
}
