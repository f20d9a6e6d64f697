import type { Agent } from "../core/definition.js";
import type { Model } from "../core/model.js";
import { notFound } from "../core/not-found.js";
import { type Budget, fillBudget, mergeSettings, type Settings, shapeOf } from "../core/settings.js";
import type { OfferedTools } from "../core/tools.js";
import { findModel } from "../tokens/models.js";
import type { Caches } from "../runtime/caches.js";
import type { Target } from "../records/window-record.js";
import type { LoadedVersion } from "../runtime/apps/versions.js";
import { Writer } from "./writer.js";

/** What a window is made under, once the defaults, the agent and the request have each had their say. */
export interface Plan {
  readonly version: LoadedVersion;
  readonly agentName?: string;
  readonly agent?: Agent;
  readonly target: Target;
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
  version: LoadedVersion,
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
    target: {
      format: shape.format,
      layout: shape.layout,
      conversation: shape.conversation,
      model: settings.model,
      rawRequest: overrides?.rawRequest ?? request.rawRequest,
    },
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

let writersMade = 0;

export function writerFor(caches: Caches, { version, target, model }: Plan, tools: OfferedTools): Writer {
  const { format, layout, conversation } = target;
  const hasTools = tools.declared.length + tools.added.length > 0;
  const writers = caches.writersOf(version);
  const key = `${format} ${layout} ${conversation} ${hasTools} ${model.name ?? ""}`;
  let writer = writers.get(key);
  if (!writer) {
    const shape = { format, layout, conversation };
    writer = new Writer(String(++writersMade), model, shape, version.definition.tools, hasTools);
    writers.set(key, writer);
  }
  return writer;
}
