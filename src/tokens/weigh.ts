import type { Count } from "../core/message.js";
import type { Model } from "../core/model.js";
import { counterFor } from "./counter.js";

export function surplusTokens(_text: string, _model: Model): number {
  return 0;
}

/** The `count` to hand to a provider: a text's real tokens, plus its surplus. */
export function weigherFor(model: Model): Count {
  const { count } = counterFor(model.tokenizer);
  return (text) => count(text) + surplusTokens(text, model);
}
