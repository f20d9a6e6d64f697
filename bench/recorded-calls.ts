import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../src/base/json.js";
import type { ProviderFormat } from "../src/core/settings.js";
import { providerFor } from "../src/providers/index.js";
import { estimate, type Estimate } from "../src/tokens/estimate.js";
import { findModel } from "../src/tokens/models.js";
import { weigherFor } from "../src/tokens/weigh.js";

export interface CountedCall extends Estimate {
  readonly source: string;
  readonly billed: number;
}

export interface Accuracy {
  readonly calls: number;
  readonly medianError: number;
  readonly error90: number;
  /** Calls whose `maxInputTokens` is at least the bill. */
  readonly covered: number;
  /** `maxInputTokens` over the bill. */
  readonly medianMax: number;
}

interface Row {
  readonly source: string;
  readonly model: string;
  readonly request: JsonObject;
  readonly inputTokens: number;
}

interface Conversations {
  readonly model: string;
  readonly conversations: readonly (readonly JsonObject[])[];
  readonly promptTokens: readonly (readonly (number | null)[])[];
}

function countBody(format: ProviderFormat, name: string, request: JsonObject): Estimate {
  const model = findModel(name, undefined, format);
  return estimate(providerFor(format).countRequest(request, model, weigherFor(model)), model, 1);
}

/** Counts each call of `usage/<file>.jsonl`, with no calibration. */
export function countRecordedCalls(
  dataDir: string,
  format: ProviderFormat,
  file: string = format,
): CountedCall[] {
  const lines = readFileSync(join(dataDir, "usage", `${file}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => {
    const { source, model, request, inputTokens } = JSON.parse(line) as Row;
    return { source, billed: inputTokens, ...countBody(format, model, request) };
  });
}

export function accuracyOf(calls: readonly CountedCall[]): Accuracy {
  const errors = calls.map(({ inputTokens, billed }) => Math.abs(inputTokens - billed) / billed);
  const maxima = calls.map(({ maxInputTokens, billed }) => maxInputTokens / billed);
  return {
    calls: calls.length,
    medianError: quantile(errors, 0.5),
    error90: quantile(errors, 0.9),
    covered: maxima.filter((ratio) => ratio >= 1).length,
    medianMax: quantile(maxima, 0.5),
  };
}

/** Two halves that share no recording, since the calls of one recording are much alike. */
export function halvesOf(calls: readonly CountedCall[]): CountedCall[][] {
  const recordingOf = (call: CountedCall): string => call.source.replace(/(\[.*\])?\.yaml#\d+$/, "");
  const recordings = [...new Set(calls.map(recordingOf))];
  return [0, 1].map((half) => calls.filter((call) => recordings.indexOf(recordingOf(call)) % 2 === half));
}

/** The error in how much each prompt of the retail conversations grew over the one before. */
export function growthErrors(dataDir: string): number[] {
  const text = readFileSync(join(dataDir, "conversations", "retail.json"), "utf8");
  const { model, conversations, promptTokens } = JSON.parse(text) as Conversations;
  return conversations.flatMap((messages, index) => {
    const prompts = (promptTokens[index] ?? []).flatMap((billed, length) => {
      if (billed === null) return [];
      return { billed, ...countBody("openai-chat", model, { messages: messages.slice(0, length) }) };
    });
    return prompts.flatMap((prompt, at) => {
      const before = prompts[at - 1];
      if (!before) return [];
      return Math.abs((prompt.inputTokens - before.inputTokens) / (prompt.billed - before.billed) - 1);
    });
  });
}

export function quantile(values: readonly number[], share: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return ((sorted[Math.floor(at)] ?? NaN) + (sorted[Math.ceil(at)] ?? NaN)) / 2;
}
