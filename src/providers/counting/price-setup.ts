import type { Count } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import { scale } from "./price-tools.js";
import type { Setup } from "./prompt.js";
import { showAnswerSchema } from "./tool-forms.js";

// The words around the name of a tool that the model must call.
const NAMED_CHOICE = 4;

/** What a request's options add. */
export function priceOptions(setup: Setup, model: Model, count: Count): number {
  const { framing } = model;
  let tokens = 0;
  for (const name of setup.switches ?? []) tokens += framing.switches[name] ?? 0;
  if (setup.forcedTool !== undefined && setup.tools.length > 0) {
    tokens += framing.forcedCall;
    if (setup.forcedTool) tokens += NAMED_CHOICE + scale(count(setup.forcedTool), model);
  }
  if (setup.answerSchema && framing.answerSchema !== undefined) {
    const shown = showAnswerSchema(setup.answerSchema, framing.toolForm);
    tokens += framing.answerSchema + scale(count(shown), model);
  }
  return tokens;
}
