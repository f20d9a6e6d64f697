import { isObject, type JsonObject } from "../base/json.js";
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
  readonly recallTokens?: number;
  readonly toolTokens?: number;
  readonly skillTokens?: number;
}

export const BUILTIN_NAMES = ["read_result", "read_skill", "search_history", "find_tools"] as const;
export type BuiltinName = (typeof BUILTIN_NAMES)[number];

export interface ToolChoice {
  readonly mode: "auto" | "none" | "required" | "tool";
  readonly name?: string;
}

export interface Folding {
  readonly keepCalls?: number;
  readonly afterTokens?: number;
}

/** A model behind one of the operator's upstreams. */
export interface UpstreamModel {
  readonly upstream: string;
  readonly model: string;
}

type ByFormat<Value> = Readonly<Partial<Record<ProviderFormat, Value>>>;

/** What an app's defaults, an agent and a request can each set. The later one wins. */
export interface Settings {
  readonly format?: Format;
  readonly model?: string;
  readonly budget?: Budget;
  readonly layout?: "system" | "cache";
  readonly conversation?: "system" | "messages";
  readonly memoryWindow?: number;
  readonly toolChoice?: ToolChoice;
  readonly providerTools?: ByFormat<readonly JsonObject[]>;
  readonly parameters?: ByFormat<JsonObject>;
  readonly cacheTtl?: "5m" | "1h";
  readonly folding?: Folding;
  readonly builtins?: readonly BuiltinName[];
  readonly summarise?: UpstreamModel & { readonly format: ProviderFormat; readonly prompt?: string };
  readonly recallFrom?: "subject" | "session";
  readonly embeddings?: UpstreamModel;
  readonly upstream?: string;
}

/** How a window is laid out. */
export interface Shape {
  readonly format?: Format;
  readonly layout: "system" | "cache";
  readonly conversation: "system" | "messages";
}

/** How many levels into each setting the layers are merged key by key. Below that, the later one wins whole. */
const MERGED_LEVELS: Readonly<Record<keyof Settings, number>> = {
  format: 0,
  model: 0,
  budget: 1,
  layout: 0,
  conversation: 0,
  memoryWindow: 0,
  toolChoice: 0,
  providerTools: 1,
  parameters: 2,
  cacheTtl: 0,
  folding: 1,
  builtins: 0,
  summarise: 0,
  recallFrom: 0,
  embeddings: 0,
  upstream: 0,
};
const SETTINGS = Object.keys(MERGED_LEVELS) as (keyof Settings)[];

/** A layer may hold other fields too, as a request does. */
export function mergeSettings(...layers: readonly (Settings | undefined)[]): Settings {
  const merged: Record<string, unknown> = {};
  for (const layer of layers) {
    for (const key of SETTINGS) {
      if (layer?.[key] !== undefined) merged[key] = merge(merged[key], layer[key], MERGED_LEVELS[key]);
    }
  }
  return merged;
}

function merge(under: unknown, over: unknown, levels: number): unknown {
  if (levels === 0 || !isObject(under) || !isObject(over)) return over;
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  return {
    ...under,
    ...Object.fromEntries(given.map(([key, value]) => [key, merge(under[key], value, levels - 1)])),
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

export function fillBudget(
  budget: Budget | undefined,
  modelWindow: number,
  outputTokens: number,
): Required<Budget> {
  return {
    contextTokens: budget?.contextTokens ?? modelWindow,
    outputTokens,
    reserveTokens: budget?.reserveTokens ?? 0,
    memoryTokens: budget?.memoryTokens ?? SECTION_KINDS.memory.budgetTokens,
    summaryTokens: budget?.summaryTokens ?? SECTION_KINDS.summary.budgetTokens,
    recallTokens: budget?.recallTokens ?? 0,
    toolTokens: budget?.toolTokens ?? 4000,
    skillTokens: budget?.skillTokens ?? Infinity,
  };
}
