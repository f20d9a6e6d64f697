import { isObject, type JsonObject } from "../../base/json.js";
import { nearestNames } from "../../base/nearest.js";
import type { BodyRules } from "../../core/body-rules.js";
import type { BodySettings } from "../../core/body-settings.js";
import type { ToolChoice } from "../../core/settings.js";
import { defectAt, figure } from "../../core/defect.js";
import type { Repair, Warning } from "../../core/receipt.js";
import { wellFormed } from "../../core/well-formed.js";
import { merge, omit } from "../members.js";
import { thinkingOf } from "../output.js";
import type { SettingsContext, WrittenSettings } from "../provider.js";
import { quote } from "../quote.js";
import { rulesOf } from "../rules/index.js";
import type { Dialect } from "./dialect.js";
import { mapName } from "./names.js";

export function writeSettings(
  given: BodySettings,
  context: SettingsContext,
  dialect: Dialect,
): WrittenSettings {
  const { toolChoice, providerTools = [], parameters = {}, cacheTtl, clientFields = {} } = wellFormed(given);
  const rules = rulesOf(context.model);
  const offered = context.toolNames.length + providerTools.length;
  const repairs: Repair[] = [];
  const warnings: Warning[] = [];
  checkToolCount(offered, rules);
  checkThinking(parameters, context.outputTokens, dialect);
  if (toolChoice) checkChoice(toolChoice, { providerTools, parameters }, context, rules);

  const name = toolChoice?.name === undefined ? "" : mapName(toolChoice.name, dialect.toolName);
  const choice = toolChoice && offered > 0 ? dialect.writeChoice(toolChoice.mode, name, rules) : {};
  if (!choice) {
    const message = "The provider cannot be told to call no tool, so none is offered.";
    repairs.push({ code: "tools-withheld", message });
  }
  let fields = merge(parameters, choice ?? {});

  const hasFunctions = context.toolNames.length > 0 || providerTools.some(({ type }) => type === "function");
  if (hasFunctions && !rules.reasonsWithTools && fields.reasoning_effort !== "none") {
    fields = { ...fields, reasoning_effort: "none" };
    const message =
      'Through Chat this model takes tools only with reasoning_effort "none", so it will not reason. ' +
      'Use format "openai-responses" (the Responses API) to have both.';
    if (!clientFields.reasoning_effort) warnings.push({ code: "reasoning-off", message });
  }
  if (!rules.systemText) {
    repairs.push({ code: "system-as-user", message: "The model takes no system text, so the user says it." });
  }
  fields = merge(fields, clientFields);
  const { cache_control: ownMark } = fields;
  // A longer-lived mark may not follow a shorter one.
  const ttl = isObject(ownMark) && ownMark.ttl === "1h" ? "1h" : cacheTtl;
  return {
    hasTools: offered > 0 && choice !== undefined,
    // The layout uses all four of a request's marks, and its first covers the tools.
    tools: context.marksCache ? withoutMarks(providerTools) : providerTools,
    fields,
    cacheTtl: rules.cacheTtl ? ttl : undefined,
    marksEnd: isObject(ownMark),
    repairs,
    warnings,
  };
}

function withoutMarks(tools: readonly JsonObject[]): JsonObject[] {
  return tools.filter((tool) => !isObject(tool.cachePoint)).map((tool) => omit(tool, ["cache_control"]));
}

function checkToolCount(offered: number, { maxTools = Infinity }: BodyRules): void {
  if (offered <= maxTools) return;
  const message =
    `In this format the model takes at most ${maxTools} tools, and this turn offers ${figure(offered)}. ` +
    "Offer fewer, for example with a tool's when, or use another format.";
  throw defectAt("format-unsupported", "/tools", message);
}

function checkThinking(parameters: JsonObject, outputTokens: number, { format }: Dialect): void {
  const { budget } = thinkingOf(parameters);
  if (budget === undefined || budget < outputTokens) return;
  const message =
    `The thinking budget of ${figure(budget)} tokens comes out of the output cap of ${figure(outputTokens)}, ` +
    "and must be less. Raise budget.outputTokens, or lower budget_tokens.";
  throw defectAt("format-unsupported", `/parameters/${format}`, message);
}

function checkChoice(
  { mode, name }: ToolChoice,
  { providerTools, parameters }: Required<Pick<BodySettings, "providerTools" | "parameters">>,
  { toolNames }: SettingsContext,
  rules: BodyRules,
): void {
  if (mode === "auto" || mode === "none") return;
  const names = [
    ...toolNames,
    ...providerTools.map((tool) => tool.name).filter((each) => typeof each === "string"),
  ];
  if (toolNames.length + providerTools.length === 0) {
    throw defectAt(
      "request-invalid",
      "/toolChoice",
      "This turn offers no tool, so the model cannot be made to call one.",
    );
  }
  if (name !== undefined && !names.some((each) => each.toWellFormed() === name)) {
    const nearest = nearestNames(name, names).map(quote).join(", ");
    throw defectAt(
      "request-invalid",
      "/toolChoice/name",
      `This turn offers no tool ${quote(name)}. Nearest: ${nearest}.`,
    );
  }
  const hasBudget = thinkingOf(parameters).budget !== undefined;
  if (rules.forcedCalls && !hasBudget) return;
  const message =
    `This model cannot be made to call a tool${rules.forcedCalls ? " while it has a thinking budget" : ""}. ` +
    'Use mode "auto", and ask for the call in the brief.';
  throw defectAt("format-unsupported", "/toolChoice/mode", message);
}
