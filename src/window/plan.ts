import type { Agent, Definition } from "../core/definition.js";
import { layoutOf } from "../core/layouts/index.js";
import type { Layout } from "../core/layouts/layout.js";
import type { Model } from "../core/model.js";
import { notFound } from "../core/not-found.js";
import {
  type Budget,
  fillBudget,
  mergeSettings,
  type Settings,
  type Shape,
  shapeOf,
} from "../core/settings.js";
import { findModel, type ModelRows } from "../tokens/models.js";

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
  readonly memoryWindow?: number;
  /** Whether the caller sent the conversation. */
  readonly isHeld: boolean;
}

export interface PlanRequest extends Settings {
  readonly agent?: string;
  readonly rawRequest?: boolean;
  readonly history?: unknown;
  readonly providerHistory?: unknown;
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

  const settings = mergeSettings(defaults, agent?.settings, request, overrides);
  const shape = shapeOf(settings);
  const model = findModel(
    settings.model,
    version.models,
    shape.format === "messages" ? undefined : shape.format,
  );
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
    budget: fillBudget(settings.budget, model.contextTokens),
    memoryWindow: settings.memoryWindow,
    isHeld: holdsHistory(request),
  };
}

export function holdsHistory({ history, providerHistory }: PlanRequest): boolean {
  return history !== undefined || providerHistory !== undefined;
}

export function limitOf({ budget }: Plan): number {
  return budget.contextTokens - budget.outputTokens;
}
