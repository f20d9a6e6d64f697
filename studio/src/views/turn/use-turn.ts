import type { RecordedTurn, StepItem } from "../../../../schemas/turn.js";
import { sendForText } from "../../api/http.js";
import { path } from "../../api/url.js";
import { type Load, useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { parseJson } from "../../text/json.js";
import type { ShownWindow } from "../../window/shown-window.js";

/** A turn without its steps, which may be hundreds of whole windows. */
export type TurnHead = Omit<RecordedTurn, "steps"> & { readonly stepCount: number };

export interface LoadedTurn {
  readonly turn: TurnHead;
  /** The record as the server wrote it. */
  readonly json: string;
}

export interface LoadedWindow {
  readonly window: ShownWindow & Pick<RecordedTurn, "input">;
  readonly json: string;
}

export async function readTurn(id: string, signal: AbortSignal): Promise<LoadedTurn> {
  const json = await sendForText("GET", path`/turns/${id}?steps=none`, { signal });
  return { json, turn: parseJson(json) as TurnHead };
}

/** Step 0 is the opening. */
export async function readWindow(
  { turn, json: opening }: LoadedTurn,
  step: number,
  signal: AbortSignal,
): Promise<LoadedWindow> {
  if (step === 0) return { window: turn, json: opening };
  const json = await sendForText("GET", path`/turns/${turn.id}/steps/${String(step)}`, { signal });
  return { json, window: parseJson(json) as LoadedWindow["window"] };
}

export const useTurn = (id: string | undefined): Load<LoadedTurn> =>
  useLoad(id, (signal) => readTurn(id!, signal));

export function useSteps({ id, stepCount }: TurnHead): Load<readonly StepItem[]> {
  return useLoad(`${id} ${stepCount}`, async (signal) =>
    stepCount === 0 ? [] : (await readAll<StepItem>(path`/turns/${id}/steps`, signal)).items,
  );
}
