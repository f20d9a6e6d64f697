import type { StepRequest } from "../../../schemas/turn.js";
import { letOthersRun } from "../../base/pace.js";
import type { Usage } from "../../core/usage.js";
import { RecordedWindow, Shelf } from "../../records/unpack.js";
import { readJson } from "../../request/read-json.js";
import type { TallySource } from "../../store/contract/usage.js";
import type { StoredTurn } from "../../store/store.js";
import type { Runtime } from "../runtime.js";
import { priceCall } from "./record-call.js";
import { usageIn } from "./report-usage.js";
import { type BilledCall, mark, type Tally, withLosses, withSpend } from "./tally.js";

export interface Tallied {
  readonly tally: Tally;
  /** Of the windows that were read for it. */
  readonly marks: readonly string[];
  /** Where the opening was among them. */
  readonly brief?: string;
}

const STEPS_A_READ = 64;

/** Adds to a turn's tally what has happened since. A call that has its cost keeps it. */
export async function tallyTurn(
  runtime: Runtime,
  turn: StoredTurn,
  source: TallySource,
  before: Tally | undefined,
): Promise<Tallied> {
  const { app, createdAt, agent, version, finish } = turn;
  const shelf = new Shelf(runtime.store.turns, turn);
  const reported = before?.calls.filter(({ own }) => !own) ?? [];
  const marks: string[] = [];
  let { model, latest, spend, losses } = before ?? { latest: { step: -1 }, spend: {} };
  let brief: string | undefined;

  while (latest.step < turn.latestStep) {
    if (latest.step > (before?.latest.step ?? 0)) await letOthersRun();
    const windows =
      latest.step < 0
        ? [turn.opening]
        : await runtime.store.turns.readSteps(turn.id, latest.step, STEPS_A_READ);
    if (windows.length === 0) break;
    for (const stored of windows) {
      const window = new RecordedWindow(stored, shelf);
      const { target, receipt, traceparent } = window.record;
      if (stored.step === 0) [model, brief] = [target.model, await briefOf(window)];
      const usage = stored.step > 0 && (await usageAt(window));
      if (usage) reported.push(...(await priceCall(runtime, turn, latest, usage, stored.createdAt)));
      latest = { step: stored.step, model: target.model, format: target.format };
      spend = withSpend(spend, receipt);
      losses = withLosses(losses, receipt);
      if (target.model !== undefined) marks.push(mark("model", target.model));
      if (traceparent !== undefined) marks.push(mark("trace", traceparent.split("-")[1]));
    }
  }
  if (finish && !before?.finished) {
    const { usage } = (await readJson(finish.json)) as { usage?: Usage };
    if (usage) reported.push(...(await priceCall(runtime, turn, latest, usage, finish.at)));
  }

  const own = source.calls.map((json) => JSON.parse(json) as BilledCall);
  const made = new Set(own.map(({ step }) => step));
  const calls = [...own, ...reported.filter(({ step }) => !made.has(step))];
  const feedback = source.feedback.map(({ name, value }) => ({ name, value }));
  const finished = finish && true;
  return {
    tally: { app, createdAt, agent, version, model, latest, finished, spend, losses, calls, feedback },
    marks,
    brief,
  };
}

async function briefOf(opening: RecordedWindow): Promise<string> {
  const place = opening.record.receipt.sections.findIndex(({ id }) => id === "user");
  return place < 0 ? "" : opening.parse(['"', -1 - place, '"']);
}

/** Earlier releases kept a step's usage only in its request. */
async function usageAt(step: RecordedWindow): Promise<Usage | null | undefined> {
  const { usage, input } = step.record;
  return usage === undefined ? usageIn(await step.parse<StepRequest>(input)) : usage;
}
