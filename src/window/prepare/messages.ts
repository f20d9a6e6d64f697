import { paced } from "../../base/pace.js";
import type { Trims } from "../trim/trim.js";
import { pastWithinCaps } from "./caps.js";
import { cutLatest } from "./cut-latest.js";
import { foldedTo, foldPoint, isBatchDue, startingTrims } from "./folding.js";
import { prepareHistory } from "./history.js";
import { shortenLoop } from "./shorten-loop.js";
import { type PreparedMessages, type Stage, tryFit } from "./stage.js";
import { renderTurn } from "./turn.js";

/**
 * Renders the past and the turn as the window before did. Where they no longer fit, it makes room in this order:
 * it folds old calls, shortens the loop, and cuts the latest exchange. Evicting older ones is left to the fit.
 */
export async function prepareMessages(given: Stage): Promise<PreparedMessages> {
  const { loop, plan, trims } = given.inputs;
  const { folding } = plan.settings;
  let messages = await render(given, trims ?? startingTrims(given.inputs));

  const isShort = ({ past, turn }: PreparedMessages): boolean => {
    if (turn.cost > given.room) return true;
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
