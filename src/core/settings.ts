import { defectAt } from "./defect.js";
import { SECTION_KINDS } from "./section-kinds.js";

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

const SETTINGS = ["format", "model", "layout", "conversation", "memoryWindow"] as const;

/** A layer may hold other fields too, as a request does. */
export function mergeSettings(...layers: readonly (Settings | undefined)[]): Settings {
  const budget: Record<string, unknown> = {};
  const merged: Record<string, unknown> = { budget };
  for (const layer of layers) {
    for (const key of SETTINGS) merged[key] = layer?.[key] ?? merged[key];
    for (const [key, tokens] of Object.entries(layer?.budget ?? {})) budget[key] = tokens ?? budget[key];
  }
  return merged;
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
    memoryTokens: budget?.memoryTokens ?? SECTION_KINDS.memory.budgetTokens,
    summaryTokens: budget?.summaryTokens ?? SECTION_KINDS.summary.budgetTokens,
  };
}
