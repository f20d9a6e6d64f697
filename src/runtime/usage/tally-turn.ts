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
import {
  type BilledCall,
  type CountedOpening,
  type CountedWindow,
  mark,
  type Tallied,
  type Tally,
  withLosses,
  withSpend,
} from "./tally.js";

/** The tally of a turn that has only just opened. */
export function tallyOpening({ head, window, brief }: CountedOpening): Tallied {
  const { app, createdAt, agent, version } = head;
  const { model } = window.target;
  const tally = { app, createdAt, agent, version, model, calls: [], feedback: [] };
  return { tally: Object.assign(tally, withWindow({}, 0, window)), marks: marksIn(window), brief };
}

const STEPS_A_READ = 64;

/** Adds to a turn's tally what has happened since. A call that has its cost keeps it. */
export async function tallyTurn(
  runtime: Runtime,
  turn: StoredTurn,
  source: TallySource,
  known: Tallied | undefined,
): Promise<Tallied> {
  const shelf = new Shelf(runtime.store.turns, turn);
  const { tally: before, marks: earlier, brief } = known ?? (await readOpening(turn, shelf));
  const reported = before.calls.filter(({ own }) => !own);
  const marks = [...earlier];
  let counted: Counted = before;

  while (counted.latest.step < turn.latestStep) {
    if (counted !== before) await letOthersRun();
    const windows = await runtime.store.turns.readSteps(turn.id, counted.latest.step, STEPS_A_READ);
    if (windows.length === 0) break;
    for (const stored of windows) {
      const window = new RecordedWindow(stored, shelf);
      const usage = await usageAt(window);
      if (usage) reported.push(...(await priceCall(runtime, turn, counted.latest, usage, stored.createdAt)));
      counted = withWindow(counted, stored.step, window.record);
      marks.push(...marksIn(window.record));
    }
  }
  const { finish } = turn;
  if (finish && !before.finished) {
    const { usage } = (await readJson(finish.json)) as { usage?: Usage };
    if (usage) reported.push(...(await priceCall(runtime, turn, counted.latest, usage, finish.at)));
  }

  const own = source.calls.map((json) => JSON.parse(json) as BilledCall);
  const made = new Set(own.map(({ step }) => step));
  const calls = [...own, ...reported.filter(({ step }) => !made.has(step))];
  const feedback = source.feedback.map(({ name, value }) => ({ name, value }));
  const tally = Object.assign({}, before, counted, { finished: finish && true, calls, feedback });
  return { tally, marks, brief };
}

type Counted = Pick<Tally, "latest" | "spend" | "losses">;

function withWindow(before: Partial<Counted>, step: number, { target, receipt }: CountedWindow): Counted {
  return {
    latest: { step, model: target.model, format: target.format },
    spend: withSpend(before.spend ?? {}, receipt),
    losses: withLosses(before.losses, receipt),
  };
}

function marksIn({ target, traceparent }: CountedWindow): string[] {
  const marks = target.model === undefined ? [] : [mark("model", target.model)];
  return traceparent === undefined ? marks : [...marks, mark("trace", traceparent.split("-")[1])];
}

async function readOpening(turn: StoredTurn, shelf: Shelf): Promise<Tallied> {
  const opening = new RecordedWindow(turn.opening, shelf);
  return tallyOpening({ head: turn, window: opening.record, brief: await briefOf(opening) });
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
