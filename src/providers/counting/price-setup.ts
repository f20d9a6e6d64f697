import type { Count } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import { scale } from "./price-messages.js";
import type { Setup, Tool } from "./prompt.js";
import { showAnswerSchema, showTool } from "./tool-forms.js";

// The words around the name of a tool that the model must call.
const NAMED_CHOICE = 4;

export function priceTools(tools: readonly Tool[], model: Model, count: Count): number {
  if (tools.length === 0) return 0;
  const { toolForm, toolPreamble, tool: each } = model.framing;
  return tools.reduce(
    (sum, tool) => sum + each + scale(count(showTool(tool, toolForm)), model),
    toolPreamble,
  );
}

/** What a request's options add. A turn's body sets none of them. */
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
