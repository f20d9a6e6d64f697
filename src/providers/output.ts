import type { JsonObject } from "../base/json.js";
import { figure } from "../core/defect.js";
import type { Model } from "../core/model.js";
import type { Warning } from "../core/receipt.js";
import { listOf, membersOf } from "../core/schema-walk.js";
import type { Budget } from "../core/settings.js";
import { rulesOf } from "./rules/index.js";

const ANSWER_TOKENS = 4096;
const REASONING_TOKENS = 16_000;

/** Whether parameters switch Claude's thinking on, as Anthropic or Bedrock takes them, and its budget. */
export function thinkingOf(parameters: JsonObject): { readonly on: boolean; readonly budget?: number } {
  const thinking = membersOf(
    parameters.thinking ?? membersOf(parameters.additionalModelRequestFields).thinking,
  );
  const { type, budget_tokens: budget } = thinking;
  const on = type === "enabled" || type === "adaptive";
  return { on, budget: on && typeof budget === "number" ? budget : undefined };
}

/** The output cap of a window, and what a caller should know about its model and this budget. */
export function outputFor(
  model: Model,
  { outputTokens, contextTokens }: Budget = {},
  parameters: JsonObject = {},
): { readonly outputTokens: number; readonly warnings: Warning[] } {
  const { reasons, maxOutputTokens = Infinity, hostCutsWindow } = rulesOf(model);
  const { on, budget = 0 } = thinkingOf(parameters);
  // A caller who sets the window has sized it for the usual cap.
  const thinks = (reasons || on) && contextTokens === undefined;
  const toThink = thinks ? Math.min(REASONING_TOKENS, Math.floor(model.contextTokens / 2)) : 0;
  const wanted = outputTokens ?? Math.max(toThink, budget + ANSWER_TOKENS);

  const warnings: Warning[] = [];
  if (outputTokens !== undefined && outputTokens > maxOutputTokens) {
    const message = `The model writes at most ${figure(maxOutputTokens)} tokens, so that is the output cap, not ${figure(outputTokens)}.`;
    warnings.push({ code: "output-lowered", message });
  }
  if (hostCutsWindow && contextTokens === undefined && model.row?.contextTokens === undefined) {
    const message =
      "Ollama silently cuts a prompt to its own window, which may be only 4,096 tokens. " +
      "Raise OLLAMA_CONTEXT_LENGTH, and give the same figure as budget.contextTokens.";
    warnings.push({ code: "window-unknown", message });
  }
  return { outputTokens: Math.min(wanted, maxOutputTokens), warnings };
}

const AT_CAP: readonly unknown[] = ["length", "max_tokens", "MAX_TOKENS", "max_output_tokens"];
const STOP_FIELDS = ["finish_reason", "stop_reason", "finishReason", "stopReason"];

/** A warning where any of a provider's responses, in any format, says that it stopped at the output cap. */
export function stopWarnings(responses: readonly unknown[] = []): Warning[] {
  const stoppedAtCap = (entry: JsonObject): boolean =>
    STOP_FIELDS.some((field) => AT_CAP.includes(entry[field])) ||
    AT_CAP.includes(membersOf(entry.incomplete_details).reason) ||
    (entry.status === "incomplete" && (entry.type === "message" || entry.type === "function_call"));
  const entries = responses
    .map(membersOf)
    .flatMap((each) => [each, ...listOf(each.choices ?? each.candidates)]);
  if (!entries.map(membersOf).some(stoppedAtCap)) return [];
  const message =
    "The reply stopped at the output cap, so it may be incomplete. Thinking counts against that cap too. " +
    "Raise budget.outputTokens.";
  return [{ code: "reply-truncated", message }];
}
