import { itemsOf, listPiece, type OpenObject } from "../../base/rope.js";
import { type ReceiptHead, type Spend, type Warning, warningsFor } from "../../core/receipt.js";
import { rulesOf } from "../../providers/rules/index.js";
import { estimate } from "../../tokens/estimate.js";
import { modelWarnings } from "../../tokens/models.js";
import { limitOf } from "../plan.js";
import { toolWarnings } from "../render/tools.js";
import type { Window } from "../window.js";
import { writePayload } from "./payload.js";

/** A window in the terms of the API. */
export interface Reply {
  readonly window: Window;
  /** All but the receipt. */
  readonly payload: OpenObject;
  readonly receipt: ReceiptHead;
  readonly repairs: readonly unknown[];
}

/** Writes a window's payload, with the provider's body in it, and its receipt. */
export function write(window: Window): Reply {
  const { inputs, tools, trace, reuse, folded } = window;
  const runs = [...window.past, ...window.turn];
  const { plan, calibration } = inputs;
  const counted = (tokens: number): number => estimate(tokens, plan.model, calibration).inputTokens;
  const reused = counted(Math.min(reuse.tokens, trace.raw.total));
  const spend = apportion(window.spend, counted);
  const repairLists = [tools.repairs, ...runs.map(({ sent }) => sent.repairs), window.repairs];
  const repairPieces = [tools.repairsPiece, ...runs.map(({ sent }) => sent.repairsPiece)];
  return {
    window,
    payload: writePayload(window),
    receipt: {
      sections: window.sections.map(({ receipt }) => receipt),
      ...estimate(trace.raw.total, plan.model, calibration, window.renderer.hasTools),
      limitTokens: limitOf(plan),
      reserveTokens: (inputs.step === undefined && plan.budget.reserveTokens) || undefined,
      spend,
      calibration,
      history: window.history,
      recall: window.recalled,
      folding: folded && { calls: folded.calls, savedTokens: counted(folded.savedTokens) },
      ...window.choices,
      cache: {
        reusedTokens: reused < rulesOf(plan.model).minCachedTokens ? 0 : reused,
        brokenBy: reuse.brokenBy,
      },
      warnings: [
        ...window.warnings,
        ...targetWarnings(window),
        ...(window.renderer.hasTools ? toolWarnings(plan, spend.tools) : []),
        ...warningsFor(repairLists),
      ],
    },
    repairs: [...itemsOf(repairPieces), ...itemsOf([listPiece(window.repairs)])],
  };
}

/** Calibrates the parts so that they still add up to the calibrated whole. */
function apportion(raw: Spend, counted: (tokens: number) => number): Spend {
  let reached = 0;
  // Nova's fixed framing is a rebate, which the next part takes.
  const upTo = (tokens: number): number => counted(Math.max(0, tokens));
  const next = (tokens: number): number => -upTo(reached) + upTo((reached += tokens));
  return {
    tools: next(raw.tools),
    system: next(raw.system),
    history: next(raw.history),
    context: next(raw.context),
    turn: next(raw.turn),
  };
}

function targetWarnings({ renderer: { model, provider } }: Window): Warning[] {
  if (!provider || model.name !== undefined) return modelWarnings(model);
  const message =
    "No model is named, so the body names none, and the counts use OpenAI's framing with no margin.";
  return [{ code: "model-missing", message }];
}
