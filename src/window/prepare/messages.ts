import { paced } from "../../base/pace.js";
import type { Trims } from "../trim/trim.js";
import { pastWithinCaps } from "./caps.js";
import { cutLatest } from "./cut-latest.js";
import { foldedTo, foldPoint, isBatchDue, startingTrims } from "./folding.js";
import { prepareHistory } from "./history.js";
import { shortenLoop } from "./shorten-loop.js";
import { loopRoom, type PreparedMessages, type Stage, tryFit } from "./stage.js";
import { renderTurn } from "./turn.js";

/**
 * Renders the past and the turn as the window before did. Where they no longer fit, it makes room in this order:
 * it folds old calls, shortens the loop, and cuts the latest exchange. Evicting older ones is left to the fit.
 */
export async function prepareMessages(unspared: Stage): Promise<PreparedMessages> {
  const { loop, plan, trims = startingTrims(unspared.inputs) } = unspared.inputs;
  const given = { spared: await sparedForLatest(unspared, trims), ...unspared };
  const { folding } = plan.settings;
  let messages = await render(given, trims);

  const isShort = ({ past, turn }: PreparedMessages): boolean => {
    if (turn.cost > loopRoom(given)) return true;
    return folding !== undefined && tryFit(given.candidates, past, turn.cost)?.stoppedBy === "window-limit";
  };
  const seq = folding || isShort(messages) ? foldPoint(given.inputs, messages.past.exchanges) : undefined;
  if (seq !== undefined) {
    const folded = foldedTo(given, messages.trims, { foldBefore: seq });
    if (isShort(messages) || (await paced(isBatchDue(given, messages, folded))))
      messages = await render(given, folded);
    if (isShort(messages)) messages = await render(given, foldedTo(given, folded, { foldAllBefore: seq }));
  }

  const shortened = await paced(shortenLoop(messages));
  if (shortened) messages = await render(shortened.stage, { ...messages.trims, loop: shortened.trim });
  const cut = await paced(cutLatest(messages));
  if (cut)
    messages = await render(messages.stage, { ...messages.trims, past: { ...messages.trims.past, cut } });

  const { stage, turn } = messages;
  const { signer } = stage.renderer;
  const isSigned =
    signer &&
    turn.runs.some((run) => run.messages.some((message) => signer.withoutThinking(message) !== message));
  return isSigned
    ? { ...messages, unsigned: await paced(renderTurn(stage, messages.trims.loop, loop.endSeq)) }
    : messages;
}

async function render(stage: Stage, trims: Trims): Promise<PreparedMessages> {
  const turn = await paced(renderTurn(stage, trims.loop));
  const reach = (room: number) => prepareHistory(stage, trims.past, room);
  return { stage, trims, turn, past: await pastWithinCaps(stage, turn.runs, stage.room - turn.cost, reach) };
}

// Less than the second says too little to be worth a loop's results.
const SPARED = { share: 1 / 8, fewestTokens: 250 };

/** A loop leaves some room for the latest exchange, which the brief may well refer to. */
async function sparedForLatest(stage: Stage, { past }: Trims): Promise<number> {
  const most = Math.floor(stage.room * SPARED.share);
  if (stage.inputs.loop.rounds.length === 0 || most < SPARED.fewestTokens) return 0;
  const { exchanges } = await prepareHistory(stage, past, -1);
  return Math.min(most, exchanges.at(-1)?.cost ?? 0);
}
