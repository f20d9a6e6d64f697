import { figure } from "../core/defect.js";
import type { Fitted } from "../core/fit.js";
import type { HistoryReceipt, Repair, Warning } from "../core/receipt.js";
import { isPresent, type Section } from "../core/section.js";
import { TEXT_REPAIRED } from "../core/well-formed.js";
import { isFrozen } from "./inputs.js";
import type { Prepared } from "./prepare/prepare.js";
import type { Stage, TurnForm } from "./prepare/stage.js";
import type { RenderedRun } from "./render/rendered-run.js";
import type { Folded } from "./trim/apply.js";
import type { Account } from "./window.js";

/** What the receipt will say of the fit's choice. */
export function account(
  { stage, warnings, choices }: Prepared,
  turn: TurnForm,
  fitted: Fitted<RenderedRun>,
): Account {
  const folded = foldedIn([...fitted.kept, ...turn.runs]);
  return {
    choices,
    history: historyOf(stage, fitted),
    recalled: recalledIn(stage, fitted.sections),
    folded: stage.inputs.plan.settings.folding || folded.calls > 0 ? folded : undefined,
    repairs: sectionRepairs(fitted.sections),
    warnings: [...warnings, ...roomWarnings(stage, turn, fitted)],
  };
}

function historyOf({ inputs: { contents }, waiting }: Stage, fitted: Fitted<RenderedRun>): HistoryReceipt {
  const pendingThroughSeq = isFrozen(contents)
    ? contents.history.pendingThroughSeq
    : fitted.summary === waiting.summary
      ? undefined
      : contents.waitingSummary?.throughSeq;
  return pendingThroughSeq === undefined ? fitted.history : { ...fitted.history, pendingThroughSeq };
}

function recalledIn(
  { inputs: { plan, contents } }: Stage,
  sections: readonly Section[],
): Account["recalled"] {
  if (plan.budget.recallTokens === 0) return undefined;
  const section = sections.find((each) => each.kind === "recall" && isPresent(each));
  return (section && (isFrozen(contents) ? contents.recalled : section.recalled)) ?? [];
}

function foldedIn(runs: readonly RenderedRun[]): Folded {
  const sum = { calls: 0, savedTokens: 0 };
  for (const { exchange } of runs) {
    sum.calls += exchange.folded?.calls ?? 0;
    sum.savedTokens += exchange.folded?.savedTokens ?? 0;
  }
  return sum;
}

function sectionRepairs(sections: readonly Section[]): Repair[] {
  return sections
    .filter(({ passage, kind }) => passage.repaired && kind !== "user")
    .map(({ receipt }) => ({
      ...TEXT_REPAIRED,
      message: `${TEXT_REPAIRED.message} It was in "${receipt.id}".`,
    }));
}

// About what a call with a short result takes.
const ROOM_FOR_A_CALL = 200;

function roomWarnings(
  { inputs, candidates, renderer }: Stage,
  turn: TurnForm,
  fitted: Fitted<RenderedRun>,
): Warning[] {
  const warnings: Warning[] = [];
  if (fitted.kept.length === 0 && fitted.stoppedBy === "window-limit") {
    const message =
      "There is no room for the latest exchange, even cut, so the window has no history. Raise budget.contextTokens.";
    warnings.push({ code: "history-left-out", message });
  }
  if (inputs.step !== undefined && !candidates.frozen) {
    const message =
      "The loop needed the room of sections that were frozen, so their text has changed: see receipt.sections. Set budget.reserveTokens to keep it.";
    warnings.push({ code: "sections-changed", message });
  }
  const { system, context } = fitted.spend;
  const room =
    candidates.limit + inputs.plan.budget.reserveTokens - candidates.frame - turn.cost - system - context;
  if (inputs.step === undefined && renderer.hasTools && room < ROOM_FOR_A_CALL) {
    const message =
      `The sections leave about ${figure(room)} tokens for the tool loop and are frozen now, so results may be cut to nothing. ` +
      "Set budget.reserveTokens.";
    warnings.push({ code: "reserve-short", message });
  }
  return warnings;
}
