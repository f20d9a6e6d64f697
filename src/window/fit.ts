import type { Defect } from "../core/defect.js";
import { isOverflow } from "../core/fit.js";
import { type Overflow, windowOverflow } from "../core/overflow.js";
import { windowOf } from "../tokens/models.js";
import { estimate } from "../tokens/estimate.js";
import { arrange } from "./arrange.js";
import type { Prepared } from "./prepare/prepare.js";
import type { TurnForm } from "./prepare/stage.js";
import type { Window } from "./window.js";

/** Chooses what the window holds, or refuses the turn. */
export function fit(prepared: Prepared): Window {
  const { turn, unsigned } = prepared;
  const window = fitWith(prepared, turn);
  // Reasoning is signed over the prompt before it, so it stays only while the window still starts with that.
  return unsigned && window.reuse.brokenBy !== null ? fitWith(prepared, unsigned) : window;
}

function fitWith(prepared: Prepared, turn: TurnForm): Window {
  const { inputs, candidates, waiting } = prepared.stage;
  const fitted = inputs.plan.layout.fit({ past: prepared.past, turn: turn.cost, ...candidates }, waiting);
  if (isOverflow(fitted)) throw refusal(prepared, turn, fitted);
  return arrange(prepared, turn, fitted);
}

function refusal(
  { stage: { inputs, renderer }, tools }: Prepared,
  turn: TurnForm,
  { needed, sections }: Overflow,
): Defect {
  const { plan, calibration } = inputs;
  const atStep = inputs.step !== undefined;
  const { maxInputTokens } = estimate(needed, plan.model, calibration, renderer.hasTools);
  const reserve = atStep ? 0 : plan.budget.reserveTokens;
  return windowOverflow({
    ...plan.budget,
    modelTokens: windowOf(plan.model, plan.budget.outputTokens),
    agent: plan.agentName,
    neededTokens: maxInputTokens + reserve,
    parts: [
      ...sections
        .filter(({ kind }) => kind !== "user")
        .map(({ receipt }) => ({ id: receipt.id, tokens: receipt.usedTokens })),
      { id: "tools", tokens: tools.cost },
      { id: atStep ? "loop" : "user", tokens: turn.cost },
      { id: "margin", tokens: maxInputTokens - needed },
      { id: "reserve", tokens: reserve },
    ],
    atStep,
  });
}
