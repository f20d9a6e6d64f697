import type { Count } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import type { Tool } from "./prompt.js";
import { showTool } from "./tool-forms.js";

/** The model's own tokens for a text of so many counted ones. */
export function scale(tokens: number, model: Model): number {
  return Math.round(tokens * model.textRatio);
}

/** A deferred tool is not shown until the provider loads it. */
export function priceTools(tools: readonly Tool[], model: Model, count: Count): number {
  if (tools.length === 0) return 0;
  const { toolForm, toolPreamble, tool: each } = model.framing;
  return tools
    .filter(({ hidden }) => hidden !== "deferred")
    .reduce((sum, tool) => sum + each + scale(count(showTool(tool, toolForm)), model), toolPreamble);
}
