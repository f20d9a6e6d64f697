import type { RecordedTurn } from "../../../schemas/turn.js";
import type { TurnUsage, TurnUsageFilters } from "../../../schemas/usage.js";
import { defectAt } from "../../core/defect.js";
import { sumUsage } from "../../core/usage.js";
import type { TurnQuery } from "../../store/contract/turn-list.js";
import type { Runtime } from "../runtime.js";
import { soughtIn } from "./brief-words.js";
import { readFeedback } from "./feedback.js";
import { currentTallies, tallyAll } from "./tallies.js";
import { BILLION, isCut, mark, NO_LOSSES, type Tally } from "./tally.js";

/** What each turn cost and lost, over all its windows, in the order of `ids`. */
export async function usageOfTurns(
  runtime: Runtime,
  ids: readonly string[],
): Promise<(TurnUsage | undefined)[]> {
  return (await currentTallies(runtime, ids)).map((tally) => tally && describe(tally));
}

/** What a recorded turn shows of its cost and its feedback. */
export async function outcomeOf(
  runtime: Runtime,
  id: string,
): Promise<Pick<RecordedTurn, "usage" | "costUsd" | "feedback">> {
  const [{ usage, costUsd, feedback = [] } = {}] = await usageOfTurns(runtime, [id]);
  return { usage, costUsd, feedback: feedback.length === 0 ? undefined : await readFeedback(runtime, id) };
}

function describe(tally: Tally): TurnUsage {
  const { model, calls, losses = NO_LOSSES, feedback } = tally;
  const costs = calls.flatMap(({ cost }) => cost ?? []);
  return {
    model,
    calls: calls.length,
    usage: sumUsage(calls.map(({ usage }) => usage)),
    costUsd: costs.length === 0 ? undefined : costs.reduce((sum, cost) => sum + cost) / BILLION,
    unpricedCalls: calls.length - costs.length,
    cut: isCut(tally),
    losses,
    feedback: [...feedback],
  };
}

/** The filters that tallies answer, in the store's terms. Where there is one, the tallies are first brought up to date. */
export async function usageFilters(
  runtime: Runtime,
  app: string | undefined,
  { model, version, cut, warning, traceId, feedback, q = "" }: TurnUsageFilters,
): Promise<Pick<TurnQuery, "marks" | "withoutMark" | "words">> {
  const labels =
    app === undefined || version === undefined ? undefined : await runtime.store.definitions.readLabels(app);
  // Those likely to match the fewest turns come first.
  const marks = [
    traceId && mark("trace", traceId.toLowerCase()),
    feedback && feedbackMark(feedback),
    warning && mark("warning", warning),
    cut && mark("cut"),
    version && mark("version", labels?.get(version) ?? version),
    model && mark("model", model),
  ].flatMap((each) => each || []);
  const words = soughtIn(q);
  if (words.length === 0 && q.trim() !== "") {
    throw defectAt("request-invalid", "/q", "A search needs a word: only letters and digits are looked for.");
  }
  if (marks.length + words.length > 0 || cut === false) await tallyAll(runtime);
  return { marks, words, withoutMark: cut === false ? mark("cut") : undefined };
}

function feedbackMark(filter: string): string {
  const [, name, value] = /^(.+):([-+]?[\d.]+(?:e[-+]?\d+)?)$/is.exec(filter) ?? [];
  return Number.isFinite(Number(value)) ? mark("feedback", name, Number(value)) : mark("feedback", filter);
}
