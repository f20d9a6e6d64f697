import type { OfferedTools } from "../../core/tools.js";
import { providerFor } from "../../providers/index.js";
import type { WrittenSettings } from "../../providers/provider.js";
import type { Plan } from "../plan.js";

/** The plan's settings as its provider takes them, where it has one. */
export function renderSettings(plan: Plan, { declared, added }: OfferedTools): WrittenSettings | undefined {
  const { target, model, body, budget, layout } = plan;
  if (target.format === undefined || target.format === "messages") return undefined;
  const toolNames = [...declared, ...added].map(({ name }) => name);
  const context = { model, toolNames, outputTokens: budget.outputTokens, marksCache: layout.marksCache };
  return providerFor(target.format).writeSettings(body, context);
}
