import type { BodyRules } from "../core/body-rules.js";
import type { BodySettings } from "../core/body-settings.js";
import type { ClientBody } from "../core/client.js";
import type { Agent, Definition } from "../core/definition.js";
import { layoutOf } from "../core/layouts/index.js";
import type { Layout } from "../core/layouts/layout.js";
import type { Model } from "../core/model.js";
import { notFound } from "../core/not-found.js";
import type { Warning } from "../core/receipt.js";
import {
  type Budget,
  fillBudget,
  mergeSettings,
  type Settings,
  type Shape,
  shapeOf,
} from "../core/settings.js";
import { outputFor } from "../providers/output.js";
import { findModel, type ModelRows, windowOf } from "../tokens/models.js";
import { clientRules, withClientSettings } from "./client.js";

export interface Version {
  readonly app: string;
  readonly version: string;
  readonly definition: Definition;
  readonly models: ModelRows;
}

/** What a window is made for. It is stored, and a step keeps it unless it names another format or model. */
export interface Target extends Shape {
  readonly model?: string;
  readonly rawRequest?: boolean;
}

/** What a window is made under, once the defaults, the agent and the request have each had their say. */
export interface Plan {
  readonly version: Version;
  readonly agentName?: string;
  readonly agent?: Agent;
  readonly settings: Settings;
  readonly target: Target;
  readonly layout: Layout;
  readonly model: Model;
  readonly budget: Required<Budget>;
  /** The settings for this format's body. */
  readonly body: BodySettings;
  /** Where the body is for the gateway's client. */
  readonly client?: ClientBody;
  readonly warnings: readonly Warning[];
  readonly memoryWindow?: number;
  /** Whether the caller sent the conversation. */
  readonly isHeld: boolean;
}

export interface PlanRequest extends Settings {
  readonly agent?: string;
  readonly rawRequest?: boolean;
  readonly history?: unknown;
  readonly providerHistory?: unknown;
  readonly client?: ClientBody;
  /** A choice that forces a call binds only the window that it was made for. */
  readonly isStep?: boolean;
}

/** `overrides` win over the request: a step's format and model, or the budget of a replay. */
export function planWindow(
  version: Version,
  request: PlanRequest,
  overrides?: Omit<PlanRequest, "agent">,
): Plan {
  const { agents, defaults } = version.definition;
  const agent = request.agent === undefined ? undefined : agents.get(request.agent);
  if (request.agent !== undefined && !agent) throw notFound("agent", request.agent, agents.keys(), "/agent");

  const asked = overrides?.client ?? request.client;
  const cap = asked && { budget: { outputTokens: asked.outputTokens } };
  const settings = mergeSettings(defaults, agent?.settings, request, cap, overrides);
  const shape = shapeOf(settings);
  const format = shape.format === "messages" ? undefined : shape.format;
  const client = asked?.format === format ? asked : undefined;
  const model = withRules(findModel(settings.model, version.models, format), client && clientRules(client));
  const { toolChoice, cacheTtl } = settings;
  const forces = toolChoice?.mode === "required" || toolChoice?.mode === "tool";
  const body: BodySettings = {
    toolChoice: forces && overrides?.isStep && !overrides.toolChoice ? undefined : toolChoice,
    providerTools: format && settings.providerTools?.[format],
    parameters: format && settings.parameters?.[format],
    cacheTtl,
  };
  const { outputTokens, warnings } = outputFor(model, settings.budget, body.parameters);
  const contextTokens = windowOf(model, outputTokens, settings.budget?.contextTokens);
  return {
    version,
    agentName: request.agent,
    agent,
    settings,
    target: {
      format: shape.format,
      layout: shape.layout,
      conversation: shape.conversation,
      model: settings.model,
      rawRequest: overrides?.rawRequest ?? request.rawRequest,
    },
    layout: layoutOf(shape),
    model,
    budget: fillBudget({ ...settings.budget, contextTokens }, model.contextTokens, outputTokens),
    body: client ? withClientSettings(body, client) : body,
    client,
    warnings: [...warnings, ...(client?.warnings ?? [])],
    memoryWindow: settings.memoryWindow,
    isHeld: holdsHistory(request),
  };
}

function withRules(model: Model, rules: Partial<BodyRules> | undefined): Model {
  return rules ? { ...model, row: { ...model.row, body: { ...model.row?.body, ...rules } } } : model;
}

export function holdsHistory({ history, providerHistory }: PlanRequest): boolean {
  return history !== undefined || providerHistory !== undefined;
}

/** Whether a finish adds the turn's exchange to its session. The gateway's does even so, for it to be recalled. */
export function appendsExchange(request: PlanRequest): boolean {
  return !holdsHistory(request) || request.client !== undefined;
}

export function limitOf({ budget }: Plan): number {
  return budget.contextTokens - budget.outputTokens;
}
