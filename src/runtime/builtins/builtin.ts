import type { z } from "zod";
import type { Attachment } from "../../core/message.js";
import type { TurnInputs } from "../../window/inputs.js";
import type { Runtime } from "../runtime.js";

/** A tool that Mullion answers itself, from what it holds for the turn's session and subject. */
export interface Builtin<Arguments = unknown> {
  readonly description: string;
  readonly arguments: z.ZodType<Arguments>;
  answer(given: Arguments, turn: AskingTurn): Promise<BuiltinResult>;
}

/** The turn whose model made the call. Its loop ends before that call. */
export interface AskingTurn extends Pick<
  TurnInputs,
  "plan" | "subject" | "session" | "conversation" | "loop"
> {
  readonly runtime: Runtime;
}

export interface BuiltinResult {
  readonly content: string;
  readonly isError?: boolean;
  readonly attachments?: readonly Attachment[];
}

export function failure(content: string): BuiltinResult {
  return { content, isError: true };
}
