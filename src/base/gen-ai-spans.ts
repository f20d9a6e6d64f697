/** OpenTelemetry's conventions for calls to models. */
import { type Attributes, type Span, type SpanStart, traced } from "./tracing.js";

const PROVIDERS: Readonly<Record<string, string>> = {
  "openai-chat": "openai",
  "openai-responses": "openai",
  anthropic: "anthropic",
  gemini: "gcp.gemini",
  bedrock: "aws.bedrock",
};

export function modelAttributes(format = "", model?: string): Attributes {
  return { "gen_ai.provider.name": PROVIDERS[format], "gen_ai.request.model": model };
}

type Figures = Partial<Record<`${"input" | "output" | "cached" | "cacheWrite" | "reasoning"}Tokens`, number>>;

export function usageAttributes(usage: Figures = {}): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cachedTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
    "gen_ai.usage.reasoning.output_tokens": usage.reasoningTokens,
  };
}

export interface ModelCall extends Pick<SpanStart, "traceparent"> {
  readonly operation: "chat" | "embeddings";
  readonly format: string;
  readonly model: string;
}

/** A call to a model, as a span. */
export function tracedCall<Result>(call: ModelCall, work: (span?: Span) => Promise<Result>): Promise<Result> {
  const { operation, format, model, traceparent } = call;
  return traced({ name: `${operation} ${model}`, traceparent, isClient: true }, (span) => {
    span?.set({ "gen_ai.operation.name": operation, ...modelAttributes(format, model) });
    return work(span);
  });
}
