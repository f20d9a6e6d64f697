import type { Model, Tokenizer, Trait } from "../core/model.js";
import type { Warning } from "../core/receipt.js";
import type { ProviderFormat } from "../core/settings.js";

export interface ModelRow {
  readonly like?: string;
  readonly format?: ProviderFormat;
  readonly contextTokens?: number;
  readonly tokenizer?: Tokenizer;
  readonly textRatio?: number;
  readonly margin?: { readonly ratio?: number; readonly tokens?: number };
  readonly traits?: readonly Trait[];
}

export type ModelRows = Readonly<Record<string, ModelRow>>;

const found = new Map<string, Model>();

export function findModel(name: string | undefined, _rows?: ModelRows, format?: ProviderFormat): Model {
  const key = `${format}:${name}`;
  const claude = name?.includes("claude") ?? false;
  const model: Model = found.get(key) ?? {
    ...(name === undefined ? {} : { name }),
    known: true,
    format: format ?? "openai-chat",
    contextTokens: 128_000,
    tokenizer: "o200k_base",
    margin: name === undefined ? { ratio: 1, tokens: 0 } : { ratio: 1.2, tokens: 16 },
    traits: claude
      ? ["cache-marks", "result-status", "media-in-results"]
      : name?.includes("gemini-3")
        ? ["call-signatures"]
        : [],
  };
  found.set(key, model);
  return model;
}

export function modelWarnings(model: Model): Warning[] {
  return model.known ? [] : [{ code: "model-unknown", message: `Model "${model.name}" is not known.` }];
}
