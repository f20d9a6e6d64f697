import { fit, type FitInput, type Fitted, isOverflow } from "../../core/fit.js";
import type { Past } from "../../core/history.js";
import type { SummarySection } from "../../core/summary.js";
import type { TurnInputs } from "../inputs.js";
import type { RenderedRun } from "../render/rendered-run.js";
import type { Renderer } from "../render/renderer.js";
import type { Stubs } from "../trim/stubs.js";
import type { Trims } from "../trim/trim.js";

/** What is settled before a window's messages are prepared. */
export interface Stage {
  readonly inputs: TurnInputs;
  readonly renderer: Renderer;
  readonly stubs: Stubs;
  readonly candidates: Omit<FitInput<RenderedRun>, "turn" | "past">;
  /** What takes effect when the history's start next moves. */
  readonly waiting: { readonly summary?: SummarySection };
  /** What the tools and the sections that cannot give way leave. */
  readonly room: number;
  /** What the loop leaves of that for the latest exchange. */
  readonly spared?: number;
}

/** The brief and the loop, in one of the ways in which a window can show them. */
export interface TurnForm {
  /** The opening, then each round that is shown. */
  readonly runs: readonly RenderedRun[];
  readonly cost: number;
  /** Signed reasoning before this message is left out. */
  readonly reasoningFromSeq?: number;
}

export interface PreparedMessages {
  /** It differs from the one given where frozen sections have had to give way. */
  readonly stage: Stage;
  readonly trims: Trims;
  readonly past: Past<RenderedRun>;
  readonly turn: TurnForm;
  /** Where the turn's reasoning is signed over the prompt before it: the turn without that reasoning. */
  readonly unsigned?: TurnForm;
}

export function loopRoom({ room, spared = 0 }: Stage): number {
  return room - spared;
}

/** What the fit would choose, with nothing evicted ahead of need. Nothing, where it would refuse. */
export function tryFit(
  candidates: Stage["candidates"],
  past: Past<RenderedRun>,
  turn: number,
): Fitted<RenderedRun> | undefined {
  const fitted = fit({ past, turn, ...candidates });
  return isOverflow(fitted) ? undefined : fitted;
}
