import type { JsonObject } from "../../base/json.js";
import type { Switch } from "../../core/model.js";
import { objectOf } from "./prompt.js";

/** From an Anthropic body, or from the fields that Bedrock passes on to Claude. */
export function claudeSwitches(options: JsonObject): Switch[] {
  const { type } = objectOf(options.thinking);
  const switches: Switch[] = objectOf(options.output_config).task_budget ? ["taskBudget"] : [];
  if (type === "enabled") switches.push("thinking");
  if (type === "adaptive") switches.push("adaptiveThinking");
  return switches;
}
