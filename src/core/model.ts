import type { ProviderFormat } from "./settings.js";

export type Tokenizer = "o200k_base" | "cl100k_base";

/** Ways in which a model's body differs from others of its format. */
export const TRAITS = ["cache-marks", "call-signatures", "result-status", "media-in-results"] as const;

export type Trait = (typeof TRAITS)[number];

/** What is known of one model. */
export interface Model {
  /** As the caller wrote it. Absent where the turn names none. */
  readonly name?: string;
  /** False where no row of the model table matches, and the figures are a cautious guess. */
  readonly known: boolean;
  /** The format that it is counted in when a turn asks for none. */
  readonly format: ProviderFormat;
  readonly contextTokens: number;
  /** What sections are counted with, and what an estimate starts from. */
  readonly tokenizer: Tokenizer;
  /** `maxInputTokens` is `inputTokens` times `ratio`, rounded up, plus `tokens`. */
  readonly margin: { readonly ratio: number; readonly tokens: number };
  readonly traits: readonly Trait[];
}
