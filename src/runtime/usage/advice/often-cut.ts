import { figure } from "../../../core/defect.js";
import type { ReceiptHead } from "../../../core/receipt.js";
import { kindOf } from "../../../core/section-kinds.js";
import { windowOf } from "../../../tokens/models.js";
import { type Evidence, type Finding, sent, sumOf, type TriedWindow } from "./trial.js";

const OFTEN = { share: 0.25, turns: 3 };

const BUDGET_OF: Readonly<Record<string, string>> = {
  memory: "budget.memoryTokens",
  summary: "budget.summaryTokens",
};

/** In words, where it is often. */
function howOften({ turns }: Evidence, windows: readonly TriedWindow[]): string | undefined {
  const times = new Set(windows.map(({ turnId }) => turnId)).size;
  return times < Math.max(OFTEN.turns, turns * OFTEN.share)
    ? undefined
    : `${figure(times)} of ${figure(turns)} turns`;
}

/** Sections that pass their own budgets. Recall is meant to fill its own, so it is not among them. */
export function cutSections(evidence: Evidence): Finding[] {
  const cuts = evidence.windows.flatMap((window) =>
    window.receipt.sections
      .filter(
        ({ id, reason }) =>
          reason === "section-budget" && (id in BUDGET_OF || /^(sys|render)\.\*/.test(kindOf(id))),
      )
      .map(({ id, usedTokens, fullTokens = usedTokens }) => ({
        id,
        window,
        fullTokens,
        lost: fullTokens - usedTokens,
      })),
  );
  return [...new Set(cuts.map(({ id }) => id))].flatMap((id) => {
    const own = cuts.filter((cut) => cut.id === id);
    const often = howOften(
      evidence,
      own.map(({ window }) => window),
    );
    const needed = figure(Math.max(...own.map(({ fullTokens }) => fullTokens)));
    const message = `"${id}" was cut in ${often}. Raise ${BUDGET_OF[id] ?? "its budgetTokens"} to ${needed} to keep all of it, or shorten it.`;
    return often
      ? { code: "often-cut", message, savedTokens: own.reduce((sum, { lost }) => sum + lost, 0), names: [id] }
      : [];
  });
}

/** Turns that the window was too small for. History that can be found again does not count as lost. */
export async function smallWindow(evidence: Evidence): Promise<Finding[]> {
  const { model, budget, settings } = evidence.plan;
  const isFoundAgain =
    settings.summarise || budget.recallTokens > 0 || settings.builtins?.includes("search_history");
  const loses = ({ history, sections }: ReceiptHead): boolean =>
    (!isFoundAgain && history.dropped > 0 && history.reason !== "memory-window") ||
    sections.some(({ id, reason }) => reason === "window-limit" && id !== "conversation" && id !== "recall");
  const often = howOften(
    evidence,
    evidence.windows.filter(({ receipt }) => loses(receipt)),
  );
  if (!often) return [];

  const contextTokens = Math.min(2 * budget.contextTokens, windowOf(model, budget.outputTokens));
  const larger =
    contextTokens > budget.contextTokens &&
    (await evidence.under({ settings: { budget: { contextTokens } } }));
  const savedTokens = larger ? Math.max(0, sumOf(larger, sent) - sumOf(evidence.windows, sent)) : 0;
  const raise = larger
    ? `Raising budget.contextTokens to ${figure(contextTokens)} sends ${figure(savedTokens)} more tokens of it.`
    : "The window is the model's largest.";
  const message = `History or sections fell out of the window in ${often}. ${raise} With summarise or budget.recallTokens, old history stays within reach.`;
  return [{ code: "often-cut", message, savedTokens }];
}
