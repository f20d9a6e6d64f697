import { defectAt } from "./defect.js";

export const PROVIDER_FORMATS = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "gemini",
  "bedrock",
] as const;

export type ProviderFormat = (typeof PROVIDER_FORMATS)[number];
export type Format = ProviderFormat | "messages";

export interface Budget {
  readonly contextTokens?: number;
  readonly outputTokens?: number;
  readonly reserveTokens?: number;
  readonly memoryTokens?: number;
  readonly summaryTokens?: number;
}

/** What an app's defaults, an agent and a request can each set. The later one wins, key by key. */
export interface Settings {
  readonly format?: Format;
  readonly model?: string;
  readonly budget?: Budget;
  readonly layout?: "system" | "cache";
  readonly conversation?: "system" | "messages";
  readonly memoryWindow?: number;
}

/** How a window is laid out. */
export interface Shape {
  readonly format?: Format;
  readonly layout: "system" | "cache";
  readonly conversation: "system" | "messages";
}

export function mergeSettings(...layers: readonly (Settings | undefined)[]): Settings {
  const last = <T>(read: (layer: Settings) => T | undefined): T | undefined =>
    layers.reduce<T | undefined>((value, layer) => (layer && read(layer)) ?? value, undefined);
  return {
    format: last((layer) => layer.format),
    model: last((layer) => layer.model),
    layout: last((layer) => layer.layout),
    conversation: last((layer) => layer.conversation),
    memoryWindow: last((layer) => layer.memoryWindow),
    budget: {
      contextTokens: last((layer) => layer.budget?.contextTokens),
      outputTokens: last((layer) => layer.budget?.outputTokens),
      reserveTokens: last((layer) => layer.budget?.reserveTokens),
      memoryTokens: last((layer) => layer.budget?.memoryTokens),
      summaryTokens: last((layer) => layer.budget?.summaryTokens),
    },
  };
}

export function shapeOf({ format, layout = "system", conversation }: Settings): Shape {
  if (layout === "cache" && (conversation === "system" || format === "messages")) {
    const other = conversation === "system" ? 'conversation "system"' : 'format "messages"';
    throw defectAt(
      "request-invalid",
      "/layout",
      `Layout "cache" cannot be combined with ${other}, which would put changing text before the history. ` +
        "Change one of them, in the request, the agent or the defaults.",
    );
  }
  const pastInSystem = format === undefined && layout === "system";
  return { format, layout, conversation: conversation ?? (pastInSystem ? "system" : "messages") };
}

export function fillBudget(budget: Budget | undefined, modelWindow: number): Required<Budget> {
  return {
    contextTokens: budget?.contextTokens ?? modelWindow,
    outputTokens: budget?.outputTokens ?? 4096,
    reserveTokens: budget?.reserveTokens ?? 0,
    memoryTokens: budget?.memoryTokens ?? 1024,
    summaryTokens: budget?.summaryTokens ?? 1024,
  };
}
