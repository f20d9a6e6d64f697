import type { z } from "zod";
import type { TurnRequest } from "../../../schemas/turn.js";
import type { Attachment } from "../../core/message.js";
import type { TurnHead } from "../../store/store.js";
import type { Catalogue } from "../../window/catalogue/catalogue.js";
import type { TurnInputs } from "../../window/inputs.js";
import { limitOf, type Plan } from "../../window/plan.js";
import type { Runtime } from "../runtime.js";

/** A tool that Mullion answers itself, from what it holds for the turn's session and subject. */
export interface Builtin<Arguments = unknown> {
  readonly description: string;
  /** What the description gains in a turn that has a catalogue. */
  describeCatalogue?(catalogue: Catalogue): string;
  readonly arguments: z.ZodType<Arguments>;
  answer(given: Arguments, turn: AskingTurn): Promise<BuiltinResult>;
}

/** The turn whose model made the call. Its loop ends before that call. */
export interface AskingTurn extends Pick<
  TurnInputs,
  "plan" | "subject" | "session" | "conversation" | "loop" | "catalogue"
> {
  readonly runtime: Runtime;
  readonly head: TurnHead;
  readonly opened: TurnRequest;
}

export interface BuiltinResult {
  readonly content: string;
  readonly isError?: boolean;
  readonly attachments?: readonly Attachment[];
}

// A page must be shown whole, beside a few others, in any window.
const PAGE = { shareOfWindow: 1 / 8, fewestTokens: 50, mostTokens: 4000 };

/** The most that one answer should take. */
export function pageTokens(plan: Plan): number {
  const share = Math.floor((limitOf(plan) * PAGE.shareOfWindow) / plan.model.textRatio);
  return Math.max(PAGE.fewestTokens, Math.min(PAGE.mostTokens, share));
}

export function failure(content: string): BuiltinResult {
  return { content, isError: true };
}
