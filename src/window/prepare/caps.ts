import { type Pausable, paced } from "../../base/pace.js";
import type { Shown } from "../../core/exchange.js";
import type { Past } from "../../core/history.js";
import type { Attachment } from "../../core/message.js";
import { withhold } from "../../providers/media.js";
import { type RenderedRun, renderShown } from "../render/rendered-run.js";
import type { Stage } from "./stage.js";

/** The oldest attachments of these runs, for which the model's caps on images, documents and bytes leave no place. */
export function overCaps({ renderer, inputs }: Stage, runs: readonly RenderedRun[]): ReadonlySet<Attachment> {
  const shown = runs.filter((run) => run.hasAttachments).flatMap((run) => run.exchange.shown);
  const { provider, model } = renderer;
  return provider && shown.length > 0
    ? provider.overCaps(shown, model, inputs.plan.layout.marksCache)
    : new Set();
}

/**
 * The past as far as `room` can reach, within the caps. This comes before the fit: whatever it then drops is
 * older, and frees no place for a newer attachment.
 */
export async function pastWithinCaps(
  stage: Stage,
  turn: readonly RenderedRun[],
  room: number,
  reach: (room: number) => Promise<Past<RenderedRun>>,
): Promise<Past<RenderedRun>> {
  for (let beyond = 0; ;) {
    const past = await reach(room + beyond);
    const over = overCaps(stage, [...past.exchanges, ...turn]);
    if (over.size === 0) return past;
    const exchanges = await paced(withNotes(past.exchanges, over));
    // A note costs less than what it stands for, so the room may now reach further back.
    const saved = past.exchanges.reduce(
      (sum, { cost }, index) => sum + cost - (exchanges[index]?.cost ?? 0),
      0,
    );
    if (saved <= beyond) return { ...past, exchanges };
    beyond = 2 * saved;
  }
}

export function* withNotes(
  runs: readonly RenderedRun[],
  over: ReadonlySet<Attachment>,
): Pausable<RenderedRun[]> {
  const noted: RenderedRun[] = [];
  for (const run of runs) noted.push(run.hasAttachments ? yield* runWithNotes(run, over) : run);
  return noted;
}

const lastNoted = new WeakMap<RenderedRun, { readonly key: string; readonly noted: RenderedRun }>();

export function* runWithNotes(run: RenderedRun, over: ReadonlySet<Attachment>): Pausable<RenderedRun> {
  const { exchange, renderer, position } = run;
  const key = exchange.shown
    .flatMap(({ message }) => message.attachments?.map((each) => +over.has(each)))
    .join();
  if (!key.includes("1")) return run;
  const last = lastNoted.get(run);
  if (last?.key === key) return last.noted;

  const shown = exchange.shown.map((item): Shown => {
    const attachments = item.message.attachments?.map((each) => (over.has(each) ? withhold(each) : each));
    return attachments ? { ...item, message: { ...item.message, attachments } } : item;
  });
  const noted = yield* renderShown(run, { ...exchange, shown }, renderer, position);
  lastNoted.set(run, { key, noted });
  yield;
  return noted;
}
